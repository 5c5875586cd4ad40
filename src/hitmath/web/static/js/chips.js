// Rows of small buttons. Each row is one stop for Tab, and the arrow keys move within it.

import { button, h } from "./dom.js";

/** With `pressed` true or false, the chip is a switch. */
export function chip(label, onclick, { pressed, key = label, title = "" } = {}) {
  return button("chip", { onclick, key, title, ariaPressed: pressed === undefined ? null : String(pressed) }, label);
}

export function chipRow(label, chips) {
  for (const other of chips.slice(1)) other.tabIndex = -1;
  const row = h("div.chips", { role: "toolbar", ariaLabel: label }, chips);
  return chips.length > 0 && [h("span.label", { ariaHidden: "true" }, label), row];
}

document.addEventListener("keydown", (event) => {
  const neighbor = { ArrowLeft: event.target.previousElementSibling, ArrowRight: event.target.nextElementSibling };
  if (event.target.matches(".chips > .chip") && event.key in neighbor) {
    event.preventDefault();
    neighbor[event.key]?.focus();
  }
});

document.addEventListener("focusin", ({ target }) => {
  if (!target.matches(".chips > .chip")) return;
  for (const one of target.parentElement.children) one.tabIndex = one === target ? 0 : -1;
});
