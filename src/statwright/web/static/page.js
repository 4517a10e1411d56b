// The page and its panel: fetching them afresh, and showing messages.

import { morph, morphChildren, parse } from "./morph.js";
import { bodyOf } from "./forms.js";
import { patience, request } from "./request.js";
import { showTab } from "./tabs.js";
import { leftIn } from "./unsent.js";

export { request };

export const page = () => document.getElementById("page");
export const panel = document.getElementById("panel");
const panelBody = document.getElementById("panel-body");
let panelAddress = "";

// A form's pinned buttons stand above any message, which would otherwise cover them.
new ResizeObserver(([{ target }]) => panel.style.setProperty("--messages", `${target.offsetHeight}px`)).observe(panel.querySelector(".messages"));

// One thing at a time, so that a late answer never overwrites a newer one.
let queue = Promise.resolve();
export function inTurn(task) {
  queue = queue.then(task).catch((error) => say(error.message, "error"));
  return queue;
}

// Every script leaves a page through this. The static site cancels the event, and goes its own way.
export function goTo(address) {
  if (dispatchEvent(new CustomEvent("going", { detail: address, cancelable: true }))) location.assign(address);
}

export function say(text, kind = "") {
  const box = document.querySelector(panel.open ? "#panel .messages" : "#corner .messages");
  // A first word that is quoted, or is a file's name, keeps its case.
  text = text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  const message = Object.assign(document.createElement("p"), { textContent: text });
  message.className = `message ${kind}`;
  message.onclick = () => message.remove();
  for (const old of [...box.children]) if (old.textContent === text) old.remove();
  box.append(message);
  if (box.children.length > 3) box.firstChild.remove();
  if (!kind) setTimeout(() => message.remove(), 5000 + text.length * 40);
}

export function clearErrors() {
  for (const message of document.querySelectorAll(".messages .error, #danger > .error")) message.remove();
}

export function showTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const then = new Date(time.dateTime);
    const today = then.toDateString() === new Date().toDateString();
    time.textContent = then.toLocaleString([], today ? { timeStyle: "short" } : { dateStyle: "medium" });
  }
  return root;
}

// Gives true if the server answered.
export async function refresh() {
  const asking = { headers: { Accept: "text/html" }, signal: patience("GET") };
  const response = await fetch(location.href, asking).catch(() => null);
  // A page that is no longer the reader's to see is replaced by the refusal.
  if (!response || !(response.ok || [401, 403, 404].includes(response.status))) return;
  const fresh = showTimes(parse(await response.text()));
  document.title = fresh.querySelector("title").textContent;
  const waited = !document.querySelector(".turn");
  morph(page(), fresh.getElementById("page"));
  showTab();
  // Browsers let a page buzz only once it has been touched.
  if (waited && document.querySelector(".turn") && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
  if (!response.ok) panel.close();
  if (panel.open) await refreshPanel().catch(() => {});
  return true;
}

async function refreshPanel() {
  const form = panelBody.querySelector("[data-preview]");
  if (form) return preview(form);
  morphChildren(panelBody, parse(await (await request(panelAddress)).text()));
}

// The server draws the form again, with what follows from its fields as they stand.
export async function preview(form, body = bodyOf(form)) {
  const response = await request(form.dataset.preview, "POST", body);
  morph(form, parse(await response.text()).querySelector("form[data-preview]"));
}

export async function openPanel(address) {
  const content = parse(await (await request(address)).text());
  const form = content.querySelector("[data-unsent]");
  const left = form && leftIn(form, address);
  if (left && form.dataset.preview) await preview(form, { ...left, restored: true });
  else for (const field of left ? form.elements : []) field.value = left[field.name] ?? field.value;
  panelAddress = address;
  clearErrors();
  panelBody.replaceChildren(content);
  if (!panel.open) panel.showModal();
  (panelBody.querySelector("[autofocus]") ?? panel.querySelector(".close")).focus({ preventScroll: true });
  panel.scrollTop = 0;
}
