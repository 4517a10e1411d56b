// Sending a change, and following the server's answer.

import { bodyOf, valueOf } from "./forms.js";
import { morphChildren, parse, typed } from "./morph.js";
import { clearErrors, goTo, inTurn, openPanel, panel, preview, refresh, say, showTimes } from "./page.js";
import { toast } from "./roll.js";
import { Change, NO_ANSWER, request } from "./request.js";
import { afterDoubleTap } from "./taps.js";
import { forgetUnsent } from "./unsent.js";

const POLL_AGAIN_MS = 2000;
const LEAVING = Symbol("leaving the page");
// What has been pressed and not yet answered, so that an impatient second tap counts for nothing.
const busy = new Set();
let unanswered = 0;
export const isSending = () => unanswered > 0;
addEventListener("pageshow", () => {
  busy.clear();
  delete document.body.dataset.busy;
});

// Asks what became of the last change, if its answer was lost. The next tap is then a new change.
let recover;
addEventListener("connected", () => {
  for (const message of document.querySelectorAll(".messages .error")) {
    if (message.textContent === NO_ANSWER) message.remove();
  }
  inTurn(() => recover?.());
});

export function save(blob, download) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Long work answers with its progress, and where to ask again.
export async function poll(place) {
  const waiting = place.querySelector("[data-poll]");
  if (!waiting) return;
  try {
    const fresh = parse(await (await request(waiting.dataset.poll)).text());
    if (!waiting.isConnected) return;
    morphChildren(place, fresh);
    poll(place);
  } catch (error) {
    if (!waiting.isConnected) return;
    // A connection that is cut in the middle of an answer throws one of the browser's own errors.
    if (error.message === NO_ANSWER || error.name !== "Error") {
      say(NO_ANSWER, "error");
      return setTimeout(() => poll(place), POLL_AGAIN_MS);
    }
    place.replaceChildren(Object.assign(document.createElement("p"), { className: "message error", textContent: error.message }));
  }
}

async function follow(response, { go, into, close, isOutdated }) {
  const saved = response.headers.get("Content-Disposition")?.match(/filename\*=UTF-8''(.*)/);
  if (saved) {
    save(await response.blob(), decodeURIComponent(saved[1]));
    const notes = decodeURIComponent(response.headers.get("Statwright-Notes") ?? "");
    return notes && say(notes);
  }
  if (response.headers.get("Content-Type").startsWith("text/html")) {
    if (close !== undefined && into === "toast") panel.close();
    if (into === "toast") return toast(showTimes(parse(await response.text())).firstElementChild, "result");
    const place = document.getElementById(into);
    const content = showTimes(parse(await response.text()));
    if (isOutdated?.()) return;
    place?.[place.matches("[data-appends]") ? "append" : "replaceChildren"](content);
    place?.querySelector(".entry")?.removeAttribute("id");
    if (place) poll(place);
    return place?.scrollIntoView({ block: "nearest" });
  }
  const answer = (await response.json()) ?? {};
  if (go ?? answer.go) {
    // The second tap would land on the next page.
    await afterDoubleTap();
    goTo(answer.go ?? go.replace("{id}", answer.id));
    return LEAVING;
  }
  if (close !== undefined) panel.close();
  if (answer.panel) await openPanel(answer.panel);
  if (answer.say) say(answer.say);
}

// Fields stay as the reader typed them until the server has taken exactly that.
function send(address, method, body, { fields = [], settings = {}, then, once, tapped } = {}) {
  if (busy.has(once)) return;
  const sent = fields.map(valueOf);
  // Notes are saved again by themselves when the server is back.
  const isNote = fields.some((field) => field.matches("textarea[data-edit]"));
  const change = new Change(address, method, body);
  clearErrors();
  begin();
  return inTurn(() => deliver());

  function begin() {
    if (once) busy.add(once);
    unanswered++;
    document.body.dataset.busy = "";
  }

  function askAgain() {
    begin();
    return deliver({ replayOnly: true });
  }

  async function deliver({ replayOnly = false } = {}) {
    let outcome;
    recover = undefined;
    try {
      const { response, wasDone } = await change.send(replayOnly);
      fields.forEach((field, index) => valueOf(field) === sent[index] && typed.delete(field));
      then?.();
      outcome = await follow(response, settings);
      if (replayOnly) say("The server is back. Your last change was made.");
      else if (wasDone && !isNote) say("That had been done already.");
    } catch (error) {
      if (error.message !== NO_ANSWER) dispatchEvent(new Event("refused"));
      else if (!isNote) recover = askAgain;
      // A refused tap or choice goes back to what holds. Refused typing stays, to be fixed.
      const [field] = fields.length === 1 ? fields : [];
      if (tapped || field?.matches("select, [type=checkbox]")) typed.delete(field);
      else field?.setAttribute("aria-invalid", "true");
      say(error.message, "error");
    }
    unanswered--;
    if (outcome === LEAVING) return;
    busy.delete(once);
    if (unanswered) return;
    await refresh().finally(() => unanswered || delete document.body.dataset.busy);
  }
}

function overrides(element) {
  return Boolean(element.closest("[data-character]").querySelector("[data-override]:checked"));
}

export function patch(element, body, how) {
  const address = element.closest("[data-character]").dataset.character;
  return send(address, "PATCH", { ...body, override: overrides(element) }, how);
}

// Steps a number, to the next legal score where `data-steps` is the address that knows it.
export function sendStep(field, by) {
  const id = field.dataset.edit;
  const { steps } = field.closest("[data-steps]")?.dataset ?? {};
  const how = { fields: [field], tapped: true };
  if (steps) return send(steps, "POST", { id, by, override: overrides(field) }, how);
  return patch(field, { add: { [id]: by } }, how);
}

export function press(button) {
  const { post, method = "POST", body = "{}", confirm: question, overridable } = button.dataset;
  if (busy.has(button) || (question && !confirm(question))) return;
  const more = overridable === undefined ? {} : { override: overrides(button) };
  send(post, method, { ...JSON.parse(body), ...more }, { settings: { ...button.dataset }, once: button });
}

let lastPreviewed;
export function submit(form, submitter) {
  const settings = { ...form.dataset, ...submitter?.dataset };
  if ("previews" in settings) return inTurn(() => preview(form));
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const body = bodyOf(form, submitter);
  const chooser = form.querySelector("[type=file]:not([data-fills])");
  const reset = () => "reset" in settings && form.reset();
  if (chooser) {
    const files = [...chooser.files];
    reset();
    // A file's preview holds the form's fields, so a late one would take back what was chosen since.
    if (!submitter && !("reset" in settings)) {
      lastPreviewed = body;
      settings.isOutdated = () => body !== lastPreviewed;
    }
    for (const file of files) {
      const query = new URLSearchParams({ ...body, filename: file.name });
      send(`${address}?${query}`, "POST", file, { settings, once: submitter });
    }
    return;
  }
  const saves = "auto" in settings || "reset" in settings;
  const fields = saves ? [...form.querySelectorAll("input, select, textarea")] : [];
  const then = () => {
    reset();
    if ("close" in settings || "go" in settings) forgetUnsent(form);
    // Real dice are rolled anew each time.
    for (const field of form.querySelectorAll("[data-once]")) field.value = "";
  };
  send(address, settings.method ?? "POST", body, { fields, settings, then, once: submitter && form });
}
