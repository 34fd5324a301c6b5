// The search page by keyboard: `/` goes to the box, and the arrows walk from there through the hits.

const STEPS = { ArrowDown: 1, ArrowUp: -1 };

export function listenToKeys(input) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const isTyping = target.matches("input, textarea, select");
    if (key === "/" && !isTyping) {
      input.focus();
      input.select();
    } else if (key in STEPS && (target === input || !isTyping)) {
      const stop = nextStop(input, target, STEPS[key]);
      if (!stop) return;
      stop.focus({ preventScroll: true });
      (stop.closest("li") ?? stop).scrollIntoView({ block: "nearest" });
    } else if (key === " " && target.matches("a[role=switch]")) {
      target.click();
    } else {
      return;
    }
    event.preventDefault();
  });
}

/** From anywhere in a hit, the next hit. With nothing focused, the first. */
function nextStop(input, from, step) {
  const stops = [input, ...document.querySelectorAll("[data-step]")];
  const place = stops.findIndex((stop) => (stop.closest("li") ?? stop).contains(from));
  if (place < 0) return from.matches("body, #answer") && step > 0 ? stops[1] : null;
  return stops[place + step];
}
