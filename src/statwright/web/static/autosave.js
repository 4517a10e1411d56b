// Saving what is typed in place on a sheet, so that leaving the page or another's edit loses nothing.

import { valueOf } from "./forms.js";
import { typed } from "./morph.js";
import { clearErrors, inTurn, refresh } from "./page.js";
import { patch } from "./send.js";

const PAUSE_MS = 700;
// For each field that is being typed in, the text that the typing is based on.
const basedOn = new WeakMap();
// The number boxes whose text has been sent. Sending `+20` again would add it twice.
const sent = new WeakSet();
// `savingNotes` is the text that is on its way to the server.
let pause, savingNotes;

function save(field) {
  if (!typed.has(field)) return;
  if (field.matches("textarea")) return saveNotes(field);
  if (field.matches("input.figure")) return saveNumber(field);
  const then = () => typed.has(field) || basedOn.delete(field);
  patch(field, { values: { [field.dataset.edit]: valueOf(field) } }, { fields: [field], then });
}

// The server works out `+20` or `140-35`, from the number that it has now.
function saveNumber(field) {
  if (sent.has(field)) return;
  sent.add(field);
  const { value, defaultValue, dataset } = field;
  const body = { typed: { [dataset.edit]: value }, typed_over: basedOn.get(field) ?? defaultValue };
  const then = () => (typed.has(field) ? basedOn.set(field, value) : basedOn.delete(field));
  patch(field, body, { fields: [field], then });
}

// One at a time, since each answer decides what the next edit is based on.
async function saveNotes(field) {
  if (savingNotes !== undefined) return;
  const notes = (savingNotes = field.value);
  let isTaken = false;
  const then = () => {
    isTaken = true;
    basedOn.set(field, notes);
  };
  await patch(field, { values: { notes }, notes_based_on: basedOn.get(field) }, { fields: [field], then });
  savingNotes = undefined;
  if (isTaken || field.value !== notes) save(field);
}

function forget(field) {
  typed.delete(field);
  basedOn.delete(field);
  clearErrors();
  inTurn(refresh);
}

document.addEventListener("beforeinput", ({ target }) => {
  if (target.dataset.edit && !typed.has(target)) basedOn.set(target, target.value);
});

document.addEventListener("input", ({ target }) => {
  sent.delete(target);
  if (!target.matches("textarea[data-edit]")) return;
  clearTimeout(pause);
  pause = setTimeout(() => save(target), PAUSE_MS);
});

document.addEventListener("change", ({ target }) => target.dataset.edit && save(target));

// Typing that ends where it began fires no change, and the field must follow the server again.
document.addEventListener("focusout", ({ target }) => {
  if (target.matches("input[data-edit]") && typed.has(target) && target.value === basedOn.get(target)) forget(target);
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && target.matches("input[aria-invalid], input[data-edit]")) forget(target);
});

const unsaved = (selector) => [...document.querySelectorAll(selector)].filter((f) => typed.has(f) && basedOn.has(f));
const unsavedNotes = () => unsaved("textarea[data-edit]");
// Back and closing the tab fire no change in the box that has the focus.
const saveAll = () => unsaved("textarea[data-edit], input[data-edit]:focus:not([aria-invalid])").forEach(save);

for (const name of ["connected", "online", "pageshow"]) addEventListener(name, () => unsavedNotes().forEach(save));
for (const name of ["visibilitychange", "pagehide"]) addEventListener(name, saveAll);
// A page that is being left cannot wait for the answer to its last save of notes.
addEventListener("pagehide", () => {
  const field = unsavedNotes().find(({ value }) => value !== (savingNotes ?? value));
  if (field) patch(field, { values: { notes: field.value }, notes_based_on: savingNotes });
});
addEventListener("beforeunload", (event) => {
  saveAll();
  if (unsavedNotes().length) event.preventDefault();
});
