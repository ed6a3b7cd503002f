// @ts-check
// A browser moves a slider as soon as a finger lands on it, even if the finger then scrolls the
// page. So the move is held back until the finger goes sideways or lifts.

const SLOP = 8;

/** @type {{ slider: HTMLInputElement, x: number, y: number, before: string, wanted: string, isScrolling: boolean } | null} */
let held = null;

function release() {
  if (!held) return;
  const { slider, before, wanted, isScrolling } = held;
  held = null;
  if (isScrolling || wanted === before) return;
  slider.value = wanted;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @type {AddEventListenerOptions} */
const FIRST = { capture: true, passive: true };

/** @param {TouchEvent} event */
function hold({ target: slider, touches: [{ clientX: x, clientY: y }] }) {
  if (!(slider instanceof HTMLInputElement) || slider.type !== "range") return;
  held = { slider, x, y, before: slider.value, wanted: slider.value, isScrolling: false };
}

/** @param {TouchEvent} event */
function decide({ touches: [{ clientX, clientY }] }) {
  if (!held || held.isScrolling) return;
  const [across, down] = [Math.abs(clientX - held.x), Math.abs(clientY - held.y)];
  if (Math.max(across, down) < SLOP) return;
  if (down > across) held.isScrolling = true;
  else release();
}

/** @param {Event} event */
function holdBack(event) {
  if (event.target !== held?.slider) return;
  event.stopImmediatePropagation();
  held.wanted = held.slider.value;
  held.slider.value = held.before;
}

addEventListener("touchstart", hold, FIRST);
addEventListener("touchmove", decide, FIRST);
addEventListener("input", holdBack, FIRST);
addEventListener("touchend", release, FIRST);
addEventListener("touchcancel", () => (held = null), FIRST);
