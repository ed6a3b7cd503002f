// @ts-check
// A menu that adds the chosen item to a list in the address, such as the items to leave out.
import { change, page, parseChanges } from "../../shell/address.js";

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement) || !target.dataset.addsTo || !target.value) return;
  const { addsTo: name, also } = target.dataset;
  const list = [page.params.get(name), target.value].filter(Boolean).join(",");
  target.value = "";
  change([...parseChanges(also), [name, list]]);
});
