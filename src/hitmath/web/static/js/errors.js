// Puts an error beside its field, with the place marked. One that is off screen is repeated at the top until seen.

import { Refusal } from "./api.js";
import { $, h } from "./dom.js";

const CONTEXT = 36;
const pointer = $("#elsewhere");
const offScreen = new Set();
let count = 0;

function point() {
  const first = [...offScreen].find((message) => message.checkVisibility());
  pointer.hidden = !first;
  pointer.textContent = first?.firstChild.textContent ?? "";
  pointer.onclick = () => {
    forget(first);
    point();
    first.scrollIntoView({ block: "center" });
    $("[aria-invalid]", first.closest(".field"))?.focus({ preventScroll: true });
  };
}

function forget(message) {
  watcher.unobserve(message);
  offScreen.delete(message);
}

const watcher = new IntersectionObserver(
  (changes) => {
    for (const { target, intersectionRatio } of changes) {
      if (intersectionRatio < 0.5) offScreen.add(target);
      else forget(target);
    }
    point();
  },
  { threshold: 0.5 },
);
addEventListener("hashchange", () => (pointer.hidden = true));

export function clearErrors(within) {
  for (const message of within.querySelectorAll(".error")) {
    forget(message);
    message.remove();
  }
  for (const field of within.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
  point();
}

/** The control on show that the path's deepest step names, by `data-field` or else name. A filled one comes first. */
function blame({ field: path = [] }, controls) {
  const shown = [...controls].filter((control) => !control.closest("[hidden]") && control.closest(".field"));
  const filled = shown.filter(({ value }) => value);
  const named = (step) => [...filled, ...shown].find(({ dataset, name }) => (dataset.field ?? name) === step);
  return path.map(named).findLast(Boolean);
}

/** Blames the one of `others` that the server names, else `field`. */
export function showError(error, field, others = []) {
  if (!(error instanceof Refusal)) throw error;
  const blamed = blame(error, others) ?? field;
  const message = h("span.error", { id: `error-${++count}`, role: "alert" }, error.message, error.text && place(error));
  clearErrors(blamed.closest(".field"));
  blamed.closest(".field").append(message);
  blamed.closest("details")?.setAttribute("open", "");
  blamed.setAttribute("aria-invalid", "true");
  blamed.setAttribute("aria-describedby", message.id);
  if (blamed.closest("dialog")) message.scrollIntoView({ block: "nearest" });
  else watcher.observe(message);
}

function place({ text, start, end }) {
  const points = [...text]; // The server counts code points, and a string counts UTF-16 units.
  const part = (from, to) => points.slice(Math.max(from, 0), to).join("");
  const marked = h("mark", {}, part(start, Math.min(end, start + 2 * CONTEXT)) || "\u00a0");
  return h("code", {}, part(start - CONTEXT, start), marked, part(end, end + CONTEXT));
}
