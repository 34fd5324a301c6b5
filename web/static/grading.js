// Grades hits. The list is replaced as the user types, so events are delegated and new hits are watched for.
// A saved grade is announced as a `graded` event on the document.

import { getJson, send } from "./api.js";

const API = new URL("../api/judgments", import.meta.url);
const SETTING = "semplex.grading";
const root = document.documentElement;
let filled = new WeakSet();
let last = Promise.resolve(); // requests go one by one, so the last key pressed wins

const isOn = () => root.classList.contains("grading") || document.querySelector(".always-grading") !== null;
const groups = () => [...document.querySelectorAll(".grades")];
const idOf = (group) => JSON.parse(group.dataset.id);

/** Run `request`, and show the grades that it returns for the group's query, or its error beside the group. */
function enqueue(group, request) {
  const fault = group.querySelector(".grade-fault");
  last = last.then(request).then(
    ({ grades }) => {
      fault.textContent = "";
      show(group.dataset.query, new Map(Object.entries(grades)));
    },
    (error) => (fault.textContent = error.message),
  );
}

function show(query, grades) {
  for (const group of groups().filter((one) => one.dataset.query === query)) {
    for (const button of group.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", Number(button.value) === grades.get(idOf(group)));
    }
  }
}

function grade(button) {
  const group = button.closest(".grades");
  enqueue(group, async () => {
    const grade = button.getAttribute("aria-pressed") === "true" ? null : Number(button.value);
    const answer = await send("PUT", API, { query: group.dataset.query, id: idOf(group), grade });
    document.dispatchEvent(new Event("graded"));
    return answer;
  });
}

function refresh() {
  document.querySelector(".grading-switch")?.setAttribute("aria-checked", isOn());
  const fresh = isOn() ? groups().filter((group) => !filled.has(group)) : [];
  if (!fresh.length) return;
  for (const group of fresh) filled.add(group);
  for (const [q, [group]] of Map.groupBy(fresh, (one) => one.dataset.query)) {
    enqueue(group, () => getJson(`${API}?${new URLSearchParams({ q })}`));
  }
}

function switchGrading(on) {
  root.classList.toggle("grading", on);
  refresh();
  localStorage.setItem(SETTING, on ? "on" : "off");
}

document.addEventListener("click", ({ target }) => {
  if (target.closest(".grading-switch")) switchGrading(!isOn());
  const button = target.closest(".grades button");
  if (button) grade(button);
});

// It captures, so that a grade is not also typed into the search box.
document.addEventListener(
  "keydown",
  (event) => {
    if (!isOn() || !/^\d$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    const button = event.target.closest(".hit, .ranked")?.querySelector(`.grades [value="${event.key}"]`);
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) grade(button);
  },
  { capture: true },
);

/** A page that comes back, by Back or from behind another tab, may hold grades that have changed since. */
function reload() {
  filled = new WeakSet();
  refresh();
}

addEventListener("pageshow", ({ persisted }) => persisted && reload());
document.addEventListener("visibilitychange", () => document.hidden || reload());
new MutationObserver(refresh).observe(document.body, { childList: true, subtree: true });
root.classList.add("can-grade");
switchGrading(location.hash === "#grade" || localStorage.getItem(SETTING) === "on");
