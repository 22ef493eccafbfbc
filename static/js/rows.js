// The rows on the page: which one is current, and what each shows.

export const bench = document.getElementById("bench");

let currentRow = null;

export const allRows = () => [...bench.querySelectorAll(".row")];
export const rowOf = (fill) => bench.querySelector(`.row[data-fill="${fill}"]`);
export const current = () => currentRow;
export const needsNoVerdict = (standing) => ["settled", "duplicate", "evidence rejected"].includes(standing);

export function moveTo(row, { focus = true, scroll = focus } = {}) {
  if (!row) return;
  currentRow?.removeAttribute("aria-current");
  currentRow = row;
  row.setAttribute("aria-current", "true");
  if (focus) row.focus({ preventScroll: true });
  if (scroll) row.scrollIntoView({ block: "nearest" });
  bench.dispatchEvent(new Event("moved"));
}

// The rows after the current one or, with a step of -1, those before it, nearest first.
export function beyond(step = 1) {
  const rows = allRows().filter((row) => row === currentRow || !row.closest("details:not([open])"));
  if (step < 0) rows.reverse();
  return rows.slice(rows.indexOf(currentRow) + 1);
}

// Whether judging should stop at this row.
export function wantsVerdict(row) {
  const { verdict, standing, holder, given } = row.dataset;
  const judgesAgain = ["doubted", "disputed"].includes(bench.dataset.queue) || !("exclusive" in bench.dataset);
  return !holder && !needsNoVerdict(standing) && (judgesAgain || !(verdict || given));
}

export function update(row, changes = {}) {
  Object.assign(row.dataset, changes);
  const { verdict, standing, holder } = row.dataset;
  const shown = row.querySelector(".confidence");
  if (changes.percent && shown.textContent) shown.textContent = changes.percent;
  const state = row.querySelector(".state");
  state.textContent = holder ? `with ${holder}` : verdict || standing;
  state.className = state.textContent ? `state badge ${holder ? "info" : verdict}` : "state";
  for (const button of row.querySelectorAll("[data-give]")) {
    button.setAttribute("aria-pressed", button.dataset.give === verdict);
    button.disabled = Boolean(holder);
  }
}

export async function toggleDetails(row) {
  const button = row.querySelector("[data-open]");
  const opening = button.getAttribute("aria-expanded") === "false";
  button.setAttribute("aria-expanded", opening);
  row.querySelector(".panel")?.remove();
  if (!opening) return;
  const panel = Object.assign(document.createElement("div"), { className: "panel", textContent: "Loading…" });
  row.append(panel);
  try {
    panel.innerHTML = await fetchHtml(`${bench.dataset.url}fills/${row.dataset.fill}/?queue=${bench.dataset.queue}`);
  } catch {
    panel.textContent = "The details could not be loaded. Check the connection and your login.";
  }
  if (row === currentRow) row.scrollIntoView({ block: "nearest" });
}

export async function fetchHtml(url) {
  const response = await fetch(url, { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}
