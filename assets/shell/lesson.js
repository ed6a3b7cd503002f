// @ts-check
// A lesson step shows what it asks about, and stepping through keeps the keyboard's place.

let hasArrived = false;
let wasStepping = false;

document.addEventListener("click", ({ target }) => {
  wasStepping = target instanceof Element && Boolean(target.closest("#lesson a"));
});
document.addEventListener("arrived", () => {
  hasArrived = true;
});
document.addEventListener("rendered", () => requestAnimationFrame(showStep));
document.addEventListener("received", () => requestAnimationFrame(showStep));

function showStep() {
  const step = document.getElementById("lesson-step");
  if (!hasArrived || !step) return;
  hasArrived = false;
  // A lecturer's own step may ask about any of the detail that otherwise opens on demand.
  for (const details of document.querySelectorAll(":is(#says, #more) details")) {
    details.setAttribute("open", "");
  }
  // The first step has no Back, and the last no Next.
  if (wasStepping && document.activeElement === document.body) step.focus();
}
