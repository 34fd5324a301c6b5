// Steps through the passages of a document that have matches. `/` returns to the search.

const controls = document.getElementById("matches");
const passages = [...document.querySelectorAll(".document section")].filter((one) => one.querySelector("mark"));
const place = () => passages.findIndex((passage) => `#${passage.id}` === location.hash);

function count() {
  const total = passages.length;
  controls.firstElementChild.textContent = place() < 0 ? `${total} passages` : `${place() + 1} of ${total}`;
}

if (passages.length > 1) {
  controls.hidden = false;
  count();
  addEventListener("hashchange", count);
  for (const button of controls.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      const step = Number(button.value);
      const next = place() < 0 ? Math.min(step, 0) : (place() + step) % passages.length;
      location.replace(`#${passages.at(next).id}`);
      button.focus({ preventScroll: true });
    });
  }
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea")) return;
  event.preventDefault();
  document.getElementById("back").click();
});
