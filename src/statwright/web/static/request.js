// Asking the server, over a network that may lose the question or the answer.

// A connection that died while a phone slept would hold up the queue for minutes.
const READ_MS = 20_000;
const RETRY_MS = [300, 1000];
const PROBE_MS = 1000;
// What a proxy says when the server behind it is away.
const AWAY = [502, 503, 504];

export const NO_ANSWER = "The server did not answer. When it is back, see whether that needs doing again.";
export const patience = (method) => (method === "GET" ? AbortSignal.timeout(READ_MS) : undefined);

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Gives the response, or null if there is none.
async function attempt(address, options) {
  const response = await fetch(address, { ...options, signal: patience(options.method) }).catch(() => null);
  return AWAY.includes(response?.status) ? null : response;
}

// Fires "connected" once the server answers again.
let probing = false;
async function probe() {
  if (probing) return;
  probing = true;
  do await pause(PROBE_MS);
  while (!(await attempt("/static/favicon.svg", { method: "GET", cache: "no-store" })));
  probing = false;
  dispatchEvent(new Event("connected"));
}

// Gives a successful response, or throws the message to show. A `key` makes it safe to try again.
export async function request(address, method = "GET", body = undefined, key = undefined, replayOnly = false) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { "Content-Type": isJson ? "application/json" : "application/octet-stream" };
  if (key) headers["Idempotency-Key"] = key;
  if (replayOnly) headers["Statwright-Replay-Only"] = "true";
  const options = { method, headers, body: isJson ? JSON.stringify(body) : body };
  // A small change outlives its page. Browsers refuse to keep more than 64 KiB alive.
  options.keepalive = Boolean(key) && options.body?.length < 10_000;
  let response = await attempt(address, options);
  for (const ms of key ? RETRY_MS : []) response ??= await pause(ms).then(() => attempt(address, options));
  if (!response) {
    probe();
    throw new Error(NO_ANSWER);
  }
  if (response.ok) return response;
  if (response.status === 413) throw new Error("That is past the size limit. Is it the right file?");
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.message ?? `The server answered ${response.status}.`);
}

// The last change, until its answer is known. Whoever asks for the same before then means it once.
let lost;
// The changes that wait for their turn. Leaving the page would drop them, so they are all sent then.
const waiting = new Set();
let isLeaving = false;
addEventListener("pageshow", () => (isLeaving = false));
addEventListener("pagehide", () => {
  isLeaving = true;
  for (const change of waiting) change.sendEarly();
});

// A change is sent under one Idempotency-Key, so the server makes it once, however often it is sent.
export class Change {
  #key;

  constructor(address, method, body) {
    this.ask = (...more) => request(address, method, body, ...more);
    this.what = JSON.stringify([address, method, body, body?.lastModified]);
    if (isLeaving) this.sendEarly();
    else waiting.add(this);
  }

  #takeKey() {
    waiting.delete(this);
    // Not randomUUID, which a page on plain HTTP lacks.
    return (this.#key ??= lost?.what === this.what ? lost.key : crypto.getRandomValues(new Uint32Array(4)).join("-"));
  }

  // If the page comes back, `send` asks again and shows the answer.
  sendEarly() {
    this.ask(this.#takeKey()).catch(() => {});
  }

  // `wasDone` says that an earlier tap had made the change. With `replayOnly`, the server
  // gives the answer that was lost, or refuses if there was none.
  async send(replayOnly = false) {
    const key = this.#takeKey();
    const isRepeat = lost?.key === key;
    lost = undefined;
    try {
      const response = await this.ask(key, replayOnly);
      return { response, wasDone: isRepeat && response.headers.has("Idempotent-Replayed") };
    } catch (error) {
      // A change that was not made may still be on its way, so its repeat keeps the key.
      if (error.message === NO_ANSWER || replayOnly) lost = { what: this.what, key };
      throw error;
    }
  }
}
