// Follows a running evaluation, and keeps the figures of the side-by-side page in step with the grades.

import { getJson } from "./api.js";

const POLL_MS = 400;

async function follow(bar) {
  const label = document.getElementById("progress-label");
  try {
    const { state, searches, total_searches: total } = await getJson(bar.dataset.url);
    if (state !== "running") return location.reload();
    if (total) {
      Object.assign(bar, { max: total, value: searches });
      label.textContent = `${searches.toLocaleString("en")} of ${total.toLocaleString("en")} searches`;
    }
    setTimeout(follow, POLL_MS, bar);
  } catch (error) {
    label.textContent = error.message;
  }
}

let rescoring = Promise.resolve();

async function rescore(sides) {
  const answer = await getJson(sides.dataset.url).catch(() => null);
  for (const figure of sides.querySelectorAll("[data-mode]")) {
    figure.textContent = answer?.[figure.dataset.mode]["nDCG@10"].toFixed(3) ?? "–";
  }
}

const bar = document.querySelector("progress[data-url]");
if (bar) follow(bar);

const sides = document.querySelector(".sides");
if (sides) document.addEventListener("graded", () => (rescoring = rescoring.then(() => rescore(sides))));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
