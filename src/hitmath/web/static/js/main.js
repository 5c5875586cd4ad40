// Starts the page, and shows the view that the address names.

import { $ } from "./dom.js";
import { showFight } from "./fight/view.js";
import { showHit } from "./hit/view.js";
import "./house.js";
import { showOdds } from "./odds/view.js";
import { restoreSettings } from "./settings.js";

const VIEWS = { fight: showFight, hit: showHit, odds: showOdds };

function route() {
  const [, named, query] = location.hash.match(/^#?(\w*)\??(.*)/);
  const current = Object.hasOwn(VIEWS, named) ? named : "fight";
  for (const name of Object.keys(VIEWS)) {
    $(`#${name}-view`).hidden = name !== current;
    $(`nav [href="#${name}"]`).ariaCurrent = name === current ? "page" : null;
  }
  $("#rules-label").textContent = current === "fight" ? "Rules for new fights" : "Rules";
  VIEWS[current](new URLSearchParams(query));
}

/** A text area holds pasted lines, but Enter sends its form as it would from any other field. */
function sendOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.defaultPrevented) return;
  if (!event.target.matches("textarea")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

document.addEventListener("keydown", sendOnEnter);
for (const closer of document.querySelectorAll("[data-close]")) closer.onclick = () => closer.closest("dialog").close();
for (const form of document.forms)
  Object.assign(form, { spellcheck: false, autocomplete: "off", autocapitalize: "off" });
history.replaceState(null, "", `/${location.hash}`); // A token is now in a cookie, and stays out of copied links.

try {
  await restoreSettings();
  addEventListener("hashchange", route);
  route();
} catch (error) {
  Object.assign($("#trouble"), { textContent: error.message, hidden: false });
}
