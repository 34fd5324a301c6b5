// Makes each `[data-roving]` group of links one stop for Tab, with the arrow keys moving within it.

const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

const itemsOf = (group) => [...group.querySelectorAll("a, summary")];

function keepOneStop(group, stop) {
  for (const item of itemsOf(group)) item.tabIndex = item === stop ? 0 : -1;
}

export function prepareGroups(root) {
  for (const group of root.querySelectorAll("[data-roving]")) {
    group.role = "toolbar";
    group.ariaOrientation = group.dataset.roving || "vertical";
    keepOneStop(group, itemsOf(group)[0]);
  }
}

document.addEventListener("focusin", ({ target }) => {
  const group = target.closest("[data-roving]");
  if (group && itemsOf(group).includes(target)) keepOneStop(group, target);
});

document.addEventListener("keydown", (event) => {
  const group = event.target.closest("[data-roving]");
  if (!group || event.ctrlKey || event.metaKey || event.altKey) return;
  const items = itemsOf(group).filter((item) => item.checkVisibility());
  const places = { Home: 0, End: -1 };
  if (event.key in STEPS) places[event.key] = (items.indexOf(event.target) + STEPS[event.key]) % items.length;
  if (!(event.key in places)) return;
  event.preventDefault();
  items.at(places[event.key]).focus();
});
