// Keeps the search box, the URL and the answer in step. Every answer is the server's own page for that URL.

import { Completions } from "./completions.js";
import { listenToKeys } from "./keys.js";
import { rebased } from "./rebasing.js";
import { prepareGroups } from "./roving.js";

const PAUSE_MS = 60; // after a key, before asking

const form = document.getElementById("search");
const input = form.elements.q;
const announcement = document.getElementById("announcement");
const completions = new Completions(input, document.getElementById("completions"), () => form.requestSubmit());

let request = new AbortController();
let pause;
let isDraft = false; // the present history entry is still being typed, so the next text replaces it
let shown = location.search;
let pending = null; // the parameters last asked for, until an answer is shown

const answer = () => document.getElementById("answer");

/** `stage` is "partial" or "typing" while the text is typed, at its end or elsewhere, and null once submitted. */
function urlOfForm(stage) {
  const latest = pending ?? new URLSearchParams(shown ?? "");
  const parameters = new URLSearchParams(pending ?? new FormData(form));
  for (const name of ["page", "partial", "typing", "literal"]) parameters.delete(name);
  if (latest.get("literal") === "1" && latest.get("q") === input.value) parameters.set("literal", "1");
  parameters.set("q", input.value);
  if (!input.value) for (const name of ["q", "without"]) parameters.delete(name);
  else if (stage) parameters.set(stage, "1");
  return Object.assign(new URL(form.action), { search: parameters });
}

function cancel() {
  clearTimeout(pause);
  request.abort();
  request = new AbortController();
  return request.signal;
}

/** Resolves to whether the answer was shown. The old one stays until then, and a later call wins. */
async function load(url) {
  const signal = cancel();
  pending = new URL(url).searchParams;
  answer().ariaBusy = "true";
  const html = await fetch(url, { signal }).then((response) => response.text()).catch(() => "");
  if (signal.aborted) return false;
  pending = null;
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.getElementById("answer");
  if (!fresh) {
    fail(page.querySelector(".message p")?.textContent ?? "The server does not answer. Is it still running?");
    return false;
  }
  replaceAnswer(fresh);
  document.title = page.title;
  shown = new URL(url).search;
  return true;
}

function replaceAnswer(fresh) {
  const old = answer();
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  for (const { id } of old.querySelectorAll("details[id][open]")) {
    fresh.querySelector(`#${id}`)?.setAttribute("open", "");
  }
  old.replaceWith(fresh);
  prepareGroups(fresh);
  if (focused) {
    fresh.tabIndex = -1;
    (document.getElementById(focused.id) ?? fresh).focus({ preventScroll: true });
  }
  announcement.textContent = [...fresh.querySelectorAll("[data-announce]")].map((one) => one.textContent).join(" ");
}

function fail(message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice", textContent: message });
  answer().replaceChildren(...answer().querySelectorAll("input[form=search]"), notice);
  answer().ariaBusy = null;
  announcement.textContent = message;
  shown = null;
}

function record(url, replaces) {
  history[replaces || url.href === location.href ? "replaceState" : "pushState"](null, "", url);
}

async function search(stage) {
  const url = urlOfForm(stage);
  if (!(await load(url))) return;
  record(url, isDraft);
  isDraft = stage !== null;
}

function takeTextFromAnswer() {
  input.value = answer().dataset.query;
  completions.close();
  isDraft = false;
}

input.addEventListener("input", () => {
  cancel();
  pause = setTimeout(() => search(input.selectionEnd === input.value.length ? "partial" : "typing"), PAUSE_MS);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  completions.close();
  search(null);
});

document.querySelector("main").addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || link.pathname !== location.pathname || link.hash || opensElsewhere) return;
  event.preventDefault();
  const url = pending ? rebased(link, new URLSearchParams(shown), pending) : new URL(link.href);
  if (link.role === "switch") link.ariaChecked = link.ariaChecked !== "true";
  if (!(await load(url))) return;
  record(url, false);
  takeTextFromAnswer();
  if (link.role !== "switch") scrollTo(0, 0);
});

addEventListener("popstate", async () => {
  if (location.search === shown && !pending) cancel();
  else if (!(await load(location.href))) return;
  answer().ariaBusy = null;
  takeTextFromAnswer();
});

prepareGroups(answer());
listenToKeys(input);
