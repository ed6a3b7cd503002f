// @ts-check
// A formula too wide for its column scrolls, so the keyboard must be able to reach it.

function markWide() {
  for (const math of document.querySelectorAll("main math")) {
    if (math.scrollWidth > math.clientWidth) math.setAttribute("tabindex", "0");
  }
}

/** @type {() => void} */
const afterLayout = () => requestAnimationFrame(markWide);
document.addEventListener("rendered", afterLayout);
document.addEventListener("toggle", afterLayout, true);
document.fonts.addEventListener("loadingdone", afterLayout);
