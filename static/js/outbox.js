// Verdicts wait in this browser's storage until the server has committed them. Each carries a token, so sending
// one twice is harmless. This runs on every page, so whatever was left waiting goes out at the next visit.

const BATCH = 50;
const RETRY_MS = 2000;
const TIMEOUT_MS = 15000;

const status = document.getElementById("outbox");
const { reviewer, login } = status.dataset;
const prefix = `kbp-outbox:${reviewer}:`;
// One key an action, so that two tabs never overwrite each other. Those that storage had no room for stay here.
const unstored = new Map();
let lastNumber = 0;
let sending = false;
let retry;
let obstacle = "";
let refusal = "";

// Fires "saved", with the actions sent, each one's refusal or null, and the state of the fills that they touched.
export const outbox = new EventTarget();

export function post(url, fields) {
  const token = Array.from(crypto.getRandomValues(new Uint8Array(16)), (b) => b.toString(16).padStart(2, "0")).join("");
  const entry = { url, action: { ...fields, token } };
  lastNumber = Math.max(Date.now(), lastNumber + 1, ...storedKeys().map((key) => parseInt(key.slice(prefix.length)) + 1));
  const key = `${prefix}${lastNumber}:${token}`;
  try {
    localStorage.setItem(key, JSON.stringify(entry));
  } catch {
    unstored.set(key, entry);
  }
  refusal = "";
  show();
  send();
  return entry.action;
}

export function waiting() {
  const stored = storedKeys().map((key) => [key, JSON.parse(localStorage.getItem(key))]);
  return [...stored, ...unstored]
    .filter(([, entry]) => entry)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, entry]) => ({ key, ...entry }));
}

// Read afresh each time, because signing in again changes it.
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

function storedKeys() {
  return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
}

async function send() {
  if (sending) return;
  sending = true;
  clearTimeout(retry);
  const blocked = new Map();
  let next;
  while ((next = waiting().filter(({ url }) => !blocked.has(url))).length) {
    const { url } = next[0];
    const problem = await deliver(url, next.filter((entry) => entry.url === url).slice(0, BATCH));
    if (problem) blocked.set(url, problem);
    [obstacle = ""] = blocked.values();
    show(!problem);
  }
  sending = false;
  if (blocked.size) retry = setTimeout(send, RETRY_MS);
}

async function deliver(url, entries) {
  const actions = entries.map(({ action }) => action);
  let answer;
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify({ reviewer, actions }),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.type === "opaqueredirect" || response.status === 409) return "login";
    if (response.status === 403 || response.status === 404) return "access";
    if (!response.ok) return "server";
    answer = await response.json();
  } catch {
    return "network";
  }
  remove(entries);
  refusal = answer.refusals.findLast(Boolean) ?? refusal;
  outbox.dispatchEvent(new CustomEvent("saved", { detail: { actions, ...answer } }));
  return "";
}

const OBSTACLES = {
  network: "The server cannot be reached.",
  server: "The server has failed.",
  login: "Your login has expired.",
  access: "The server refuses: check that you are still a reviewer.",
};

function show(saved = false) {
  const count = waiting().length;
  let [state, text] = ["", ""];
  if (count && obstacle) {
    const kept = unstored.size ? "Keep this page open." : "Kept in this browser.";
    [state, text] = ["waiting", `${count} verdict${count > 1 ? "s" : ""} waiting. ${OBSTACLES[obstacle]} ${kept} `];
  } else if (count) [state, text] = ["saving", "Saving…"];
  else if (refusal) [state, text] = ["refused", `Not saved. ${refusal}`];
  else if (saved || status.dataset.state) [state, text] = ["saved", "Saved"];
  if (status.dataset.text === text) return;
  Object.assign(status.dataset, { state, text });
  status.textContent = text;
  if (state === "waiting" && (obstacle === "login" || obstacle === "access")) {
    const href = `${login}?next=${encodeURIComponent(location.pathname + location.search)}`;
    status.append(Object.assign(document.createElement("a"), { href, textContent: "Sign in" }));
  }
  if (state === "waiting" && obstacle === "access") {
    const button = Object.assign(document.createElement("button"), { className: "link", textContent: "discard them" });
    button.addEventListener("click", discard);
    status.append(" or ", button);
  }
}

// For someone who is no longer a reviewer, and whose verdicts would otherwise wait for ever.
function discard() {
  const entries = waiting();
  if (!confirm(`Discard ${entries.length} unsaved verdicts?`)) return;
  remove(entries);
  status.dataset.state = "";
  show();
}

function remove(entries) {
  for (const { key } of entries) {
    localStorage.removeItem(key);
    unstored.delete(key);
  }
}

addEventListener("online", send);
addEventListener("storage", () => show());
addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
show();
send();
