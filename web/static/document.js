// Steps through the passages that hold what was typed, and keeps the original's link on the present one.
// `/` returns to the search.

const controls = document.getElementById("matches");
const original = document.getElementById("original");
const stops = [...document.querySelectorAll(".document [data-stop]")];
const [total, earlier] = [controls.dataset.total, controls.dataset.earlier].map(Number);
const ARROW = "semplex.arrow"; // the one that led to another part of the document, and keeps the focus there

const present = () => document.querySelector(".document section[aria-current]");

function select(section) {
  present()?.removeAttribute("aria-current");
  section?.setAttribute("aria-current", "location");
  if (original && section) original.hash = section.dataset.fragment ?? "";
  const place = stops.indexOf(section);
  const count = place < 0 ? `${total} passage${total === 1 ? "" : "s"}` : `${earlier + place + 1} of ${total}`;
  controls.firstElementChild.textContent = count;
  controls.hidden = total < (place < 0 ? 1 : 2);
}

/** A passage can be taller than the window, so it is the match that must be in view. */
function reveal(section, fromItsTop) {
  const goal = section.querySelector(".goal") ?? section.firstElementChild ?? section;
  if (fromItsTop) section.scrollIntoView();
  const { top, bottom } = goal.getBoundingClientRect();
  if (top >= controls.parentElement.getBoundingClientRect().bottom && bottom <= 0.85 * innerHeight) return;
  goal.scrollIntoView({ block: goal.matches(".goal") ? "center" : "start" });
}

function go(section) {
  history.replaceState(null, "", `#${section.id}`);
  select(section);
  reveal(section, true);
}

function step(button) {
  const isForward = button.value > 0;
  const side = isForward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const from = present();
  const ordered = isForward ? stops : stops.toReversed();
  const next = ordered.find((stop) => !from || from.compareDocumentPosition(stop) & side);
  const beyond = isForward ? controls.dataset.next : controls.dataset.previous;
  if (next || !beyond) return go(next ?? ordered[0]);
  sessionStorage.setItem(ARROW, button.value);
  location.replace(beyond);
}

const anchored = () => [...document.querySelectorAll(".document section")].find(({ id }) => `#${id}` === location.hash);

function arrive() {
  // After an edit, the anchor in a link is the passage's old number. The server knows the new one.
  const parameters = new URLSearchParams(location.search);
  const isOwnAnchor = location.hash === `#passage-${parameters.get("passage")}` && !parameters.has("part");
  select(isOwnAnchor ? present() : (anchored() ?? present()));
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return; // the reader's place is kept
  // Until the page has loaded, the browser's own jump to the anchor would undo this.
  addEventListener("load", () => requestAnimationFrame(() => land(isOwnAnchor)));
}

function land(isOwnAnchor) {
  if (present()) reveal(present(), location.hash !== "");
  else if (isOwnAnchor) scrollTo(0, 0);
  controls.querySelector(`[value="${sessionStorage.getItem(ARROW)}"]`)?.focus({ preventScroll: true });
  sessionStorage.removeItem(ARROW);
}

for (const button of controls.querySelectorAll("button")) button.addEventListener("click", () => step(button));
addEventListener("hashchange", () => anchored() && go(anchored()));
arrive();

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea")) return;
  event.preventDefault();
  document.getElementById("back").click();
});
