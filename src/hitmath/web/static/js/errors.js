// Puts an error beside its field, with the place marked.

import { Refusal } from "./api.js";
import { h } from "./dom.js";

const CONTEXT = 36;
let count = 0;

export function clearErrors(within) {
  for (const error of within.querySelectorAll(".error")) error.remove();
  for (const field of within.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

/** Blames the one of `others` whose text the error quotes or whose name it gives, else `field`. */
export function showError(error, field, others = []) {
  if (!(error instanceof Refusal)) throw error;
  const quoted = (other) => error.text && other.value.includes(error.text.trim());
  const named = (other) => !error.text && other.value && other.name && error.message.split(/\W/).includes(other.name);
  const blamed = others.find(quoted) ?? others.find(named) ?? field;
  const message = h("span.error", { id: `error-${++count}`, role: "alert" }, error.message, error.text && place(error));
  clearErrors(blamed.closest(".field"));
  blamed.closest(".field").append(message);
  blamed.setAttribute("aria-invalid", "true");
  blamed.setAttribute("aria-describedby", message.id);
}

function place({ text, start, end }) {
  const points = [...text]; // The server counts code points, and a string counts UTF-16 units.
  const part = (from, to) => points.slice(Math.max(from, 0), to).join("");
  const marked = h("mark", {}, part(start, Math.min(end, start + 2 * CONTEXT)) || "\u00a0");
  return h("code", {}, part(start - CONTEXT, start), marked, part(end, end + CONTEXT));
}
