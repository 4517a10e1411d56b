// Making and changing a game: names completed in formulas, rows moved in grids, and answers kept.

import { bodyOf } from "./forms.js";
import { inTurn, preview } from "./page.js";
import { forgetUnsent, leftIn } from "./unsent.js";

const OFFERED = 6;
const offers = Object.assign(document.createElement("div"), { id: "offers", className: "row tight" });
let completing;

// The names that go on from what is typed before the caret, each with how much of it is typed, most first.
function matches(box) {
  const typed = box.value.slice(0, box.selectionStart).toLowerCase();
  const starts = [...typed.matchAll(/(?<![\p{L}\d_])\p{L}/gu)].map(({ index }) => typed.slice(index));
  return JSON.parse(box.closest("[data-names]").dataset.names).flatMap((name) => {
    const start = starts.find((each) => name.toLowerCase().startsWith(each));
    return start && start.length < name.length ? [{ name, length: start.length }] : [];
  }).sort((one, other) => other.length - one.length || one.name.length - other.name.length);
}

function offer(box) {
  completing = box;
  const buttons = matches(box).slice(0, OFFERED).map(({ name, length }) => {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "chip", textContent: name });
    button.addEventListener("click", () => {
      box.setRangeText(name, box.selectionStart - length, box.selectionStart, "end");
      box.focus();
      box.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return button;
  });
  offers.replaceChildren(...buttons);
  // Outside the form, which the server draws again while the reader types.
  const holder = box.closest("dialog") ?? document.body;
  const [at, within] = [box, holder].map((each) => each.getBoundingClientRect());
  Object.assign(offers.style, { left: `${at.left - within.left}px`, top: `${at.bottom - within.top + holder.scrollTop}px` });
  holder.append(offers);
}

// What Check said is no longer about what is written.
const forgetCheck = () => document.getElementById("checked")?.replaceChildren();

// An Adopt that is refused needs a new Check.
addEventListener("refused", forgetCheck);
document.addEventListener("input", ({ target }) => {
  forgetCheck();
  if (target.matches("[data-formula]")) offer(target);
});
offers.addEventListener("pointerdown", (event) => event.preventDefault());
document.addEventListener("focusout", () => offers.remove());
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-formula]")) event.preventDefault();
  if (event.key !== "Tab" || event.shiftKey || event.target !== completing || !offers.isConnected || !offers.firstChild) return;
  event.preventDefault();
  offers.firstChild.click();
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-row]");
  if (!button) return;
  const { form, parentNode: row } = button;
  inTurn(() => {
    if (!row.isConnected) return;
    if (button.dataset.row === "remove") row.remove();
    else if (row.previousElementSibling.querySelector("input")) row.after(row.previousElementSibling);
    // The form is kept as it now stands, and drawn again.
    form.querySelector("input").dispatchEvent(new Event("input", { bubbles: true }));
    return preview(form);
  });
});

const maker = document.getElementById("make");
if (maker) {
  const left = leftIn(maker, "/make") ?? history.state?.answers;
  // A game that is started is forgotten, but for going Back to change one's mind.
  maker.addEventListener("submit", () => history.replaceState({ answers: bodyOf(maker) }, ""));
  if (left) inTurn(() => preview(maker, { ...left, restored: true }));
  maker.addEventListener("click", ({ target }) => {
    if (target.id !== "start-again") return;
    forgetUnsent(maker);
    history.replaceState(null, "");
    location.reload();
  });
}
