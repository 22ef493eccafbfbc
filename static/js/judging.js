// Giving and undoing verdicts. The page changes at once, and the outbox sees to the server.

import { outbox, post, waiting } from "./outbox.js";
import { bench, beyond, current, moveTo, rowOf, update, wantsVerdict } from "./rows.js";

const { queue } = bench.dataset;
const url = `${bench.dataset.url}act/`;
const done = []; // What undo takes back: each action, with the way to restore the page.

export function give(row, verdict, { correction = "", scroll = true } = {}) {
  if (row.dataset.holder) return;
  if (row.dataset.given === verdict && !correction) return advance(row, scroll);
  const before = { verdict: row.dataset.verdict, standing: row.dataset.standing, given: row.dataset.given ?? "" };
  const fields = { verdict, correction, blind: queue === "second" || !before.verdict, shown: row.dataset.confidence };
  act(row, fields, () => update(row, before));
  update(row, { verdict, standing: "", given: verdict });
  closeCorrection();
  advance(row, scroll);
}

export function askForCorrection(row, text = selectedIn(row), problem = "") {
  if (row.dataset.holder) return;
  closeCorrection();
  const form = document.getElementById("correction").content.firstElementChild.cloneNode(true);
  row.querySelector(".controls").after(form);
  form.elements.value.value = text;
  if (problem) Object.assign(form.querySelector(".help"), { textContent: problem, className: "help problem" });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    give(row, "inexact", { correction: form.elements.value.value.trim() });
  });
  form.addEventListener("reset", () => {
    closeCorrection();
    moveTo(row);
  });
  moveTo(row);
  form.elements.value.focus();
}

export function closeCorrection() {
  bench.querySelector(".correction")?.remove();
}

export function toggleRejection(row, passage) {
  const { place, rejection } = passage.dataset;
  if (rejection) {
    takeBack(row.dataset.fill, rejection, { restores: true });
    passage.dataset.rejection = "";
  } else {
    const restore = () => row.querySelector(`[data-place="${place}"]`)?.setAttribute("data-rejection", "");
    passage.dataset.rejection = act(row, { place }, restore).token;
  }
}

export function undo() {
  const last = done.at(-1);
  if (!last) return;
  takeBack(last.action.fill, last.action.token);
  last.restore();
  moveTo(rowOf(last.action.fill));
}

// Undo a verdict from a row's history, however long ago it was given.
export function withdraw(row, button) {
  takeBack(row.dataset.fill, button.dataset.withdraw);
  update(row, { given: "" });
  button.replaceWith(Object.assign(document.createElement("span"), { className: "badge", textContent: "undone" }));
  moveTo(row, { scroll: false });
}

// Take the server's word for each row that has nothing newer on its way there.
export function showStates(states) {
  const unsent = new Set(waiting().map(({ action }) => action.fill));
  for (const [fill, state] of Object.entries(states)) {
    const row = rowOf(fill);
    // After an undo, the server's verdict would be the very one that a second opinion must not see.
    if (row && !unsent.has(fill) && (queue !== "second" || row.dataset.given)) update(row, state);
  }
}

// Show the verdicts that were given before this page was loaded and have yet to be saved.
export function showWaiting() {
  const actions = waiting().filter((entry) => entry.url === url).map(({ action }) => action);
  const undone = new Set(actions.map((action) => action.undoes));
  for (const { fill, verdict, token } of actions) {
    const row = rowOf(fill);
    if (row && verdict && !undone.has(token)) update(row, { verdict, given: verdict });
  }
}

function act(row, fields, restore) {
  const action = post(url, { fill: row.dataset.fill, queue, ...fields });
  done.push({ action, restore });
  document.querySelector("[data-undo]").disabled = false;
  return action;
}

function takeBack(fill, token, fields = {}) {
  forget(token);
  post(url, { fill, queue, undoes: token, ...fields });
}

function forget(token) {
  const index = done.findIndex(({ action }) => action.token === token.replaceAll("-", ""));
  const [entry] = index < 0 ? [] : done.splice(index, 1);
  document.querySelector("[data-undo]").disabled = !done.length;
  return entry;
}

function advance(row, scroll) {
  moveTo(row, { focus: false });
  moveTo(beyond().find(wantsVerdict) ?? row, { scroll });
}

function selectedIn(row) {
  const selection = getSelection();
  const node = selection.anchorNode?.parentElement;
  return node?.closest(".evidence") && row.contains(node) ? selection.toString().trim() : "";
}

outbox.addEventListener("saved", ({ detail: { actions, refusals, fills } }) => {
  actions.forEach((action, index) => {
    const entry = refusals[index] && forget(action.token);
    if (!entry) return;
    entry.restore();
    if (action.correction) askForCorrection(rowOf(action.fill), action.correction, refusals[index]);
  });
  showStates(fills);
});

document.addEventListener("selectionchange", () => {
  const input = current()?.querySelector(".correction input");
  const text = input && selectedIn(current());
  if (text) input.value = text;
});
bench.addEventListener("mouseup", () => {
  if (current() && selectedIn(current())) current().querySelector(".correction input")?.focus();
});
