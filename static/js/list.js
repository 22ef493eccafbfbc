// The judging screen: keys, clicks, loading further rows ahead of the reviewer, and keeping their leases.

import { csrfToken, outbox, waiting } from "./outbox.js";
import { askForCorrection, closeCorrection, give, showStates, showWaiting, toggleRejection, undo, withdraw } from "./judging.js";
import {
  allRows, bench, beyond, current, fetchHtml, moveTo, needsNoVerdict, rowOf, toggleDetails, update, wantsVerdict,
} from "./rows.js";

const ROWS_AHEAD = 15;
const RETRY_MS = 3000;
const RENEW_MS = 120000;
const VERDICT_KEYS = { c: "correct", 1: "correct", w: "wrong", 2: "wrong", i: "inexact", 3: "inexact", u: "unsure", 4: "unsure" };

const canJudge = "canJudge" in bench.dataset;
const showKeys = () => document.getElementById("keys")?.showModal();
const judge = (row, verdict, options) => (verdict === "inexact" ? askForCorrection(row) : give(row, verdict, options));

function commandFor({ key, target, repeat }) {
  const row = current();
  const onRow = !target.closest("a, button, summary");
  const name = key.toLowerCase();
  if (key === "/") return () => document.querySelector("[name=entity]")?.focus();
  if (!row) return null;
  if (key === "?") return showKeys;
  if (name === "j" || key === "ArrowDown") return () => moveTo(beyond()[0]);
  if (name === "k" || key === "ArrowUp") return () => moveTo(beyond(-1)[0]);
  // A key that is held down must not judge fills that nobody has read.
  if (repeat) return null;
  if (name === "o" || (key === "Enter" && onRow)) return () => toggleDetails(row);
  if (canJudge && name === "z") return undo;
  if (canJudge && Object.hasOwn(VERDICT_KEYS, name)) return () => judge(row, VERDICT_KEYS[name]);
  return null;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.target.closest("dialog")) return;
  if (event.key === "Escape") {
    closeCorrection();
    moveTo(current());
  } else if (!event.target.closest("input, select, textarea")) {
    const command = commandFor(event);
    if (command) {
      event.preventDefault();
      command();
    }
  }
});

document.addEventListener("click", (event) => {
  const row = event.target.closest(".row");
  const button = event.target.closest("button");
  const is = (name) => button && name in button.dataset;
  if (row && !button?.form) moveTo(row, { focus: false });
  // The page must not move under the pointer, or the next click would land on another fill.
  if (is("give")) judge(row, button.dataset.give, { scroll: false });
  else if (is("open")) toggleDetails(row);
  else if (is("reject")) toggleRejection(row, button.closest("[data-place]"));
  else if (is("withdraw")) withdraw(row, button);
  else if (is("undo")) undo();
  else if (is("keys")) showKeys();
  else if (is("more")) {
    const more = document.getElementById("more-filters");
    more.hidden = !more.hidden;
    button.setAttribute("aria-expanded", !more.hidden);
  } else if (event.target.closest("[rel=next]")) {
    event.preventDefault();
    loadMore();
  }
});

// Keep the address to the filters that are set.
document.querySelector(".filters")?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

let loading = false;

async function loadMore() {
  const link = bench.querySelector("[rel=next]");
  if (loading || !link) return;
  loading = true;
  try {
    const page = document.createElement("template");
    page.innerHTML = await fetchHtml(`${link.href}&page=${bench.dataset.page}`);
    const stalled = current()?.dataset.given && !beyond().some(wantsVerdict);
    // After rescoring the server starts again from the top, so some rows may be here already.
    const fresh = [...page.content.querySelectorAll(".row")].filter((row) => !rowOf(row.dataset.fill));
    fresh.forEach((row) => update(row));
    bench.querySelector(".rows").append(...fresh);
    bench.querySelector(".end").replaceWith(page.content.querySelector(".end"));
    showWaiting();
    if (stalled) moveTo(beyond().find(wantsVerdict));
    loading = false;
    if (fresh.length) loadAhead();
    else loadMore();
  } catch {
    setTimeout(() => {
      loading = false;
      loadAhead();
    }, RETRY_MS);
  }
}

function loadAhead() {
  if (beyond().length < ROWS_AHEAD) loadMore();
}

function leaseForm(fills) {
  const { page, queue } = bench.dataset;
  return new URLSearchParams({ page, queue, fills, csrfmiddlewaretoken: csrfToken() });
}

let renewedAt = Date.now();

// Only a reviewer who is at work renews, so a forgotten tab lets its fills go.
async function renewLeases() {
  const rows = allRows().filter((row) => !row.dataset.given);
  if (Date.now() - renewedAt < RENEW_MS || !rows.length) return;
  renewedAt = Date.now();
  try {
    const body = leaseForm(rows.map((row) => row.dataset.fill));
    const response = await fetch(`${bench.dataset.url}hold/`, { method: "POST", body, redirect: "error" });
    const { holders, fills } = await response.json();
    for (const row of rows) update(row, { holder: holders[row.dataset.fill] ?? "" });
    showStates(fills);
  } catch {
    // The outbox reports a lost connection, and verdicts are stored with or without a lease.
  }
}

if (canJudge) {
  for (const name of ["keydown", "pointermove", "focus"]) addEventListener(name, renewLeases);
  addEventListener("pagehide", () => {
    renewedAt = 0;
    if (!waiting().length) navigator.sendBeacon(`${bench.dataset.url}hold/`, leaseForm([]));
  });
}

const openCount = document.querySelector("[data-open-count]");
const openAtFirst = Number(openCount?.textContent);
outbox.addEventListener("saved", () => {
  const closed = allRows().filter(({ dataset }) => dataset.verdict || needsNoVerdict(dataset.standing));
  if (openCount) openCount.textContent = Math.max(openAtFirst - closed.length, 0);
});

bench.addEventListener("moved", loadAhead);
allRows().forEach((row) => update(row));
showWaiting();
moveTo(beyond().find(wantsVerdict) ?? beyond()[0], { focus: false });
if ("opened" in bench.dataset && current()) toggleDetails(current());
