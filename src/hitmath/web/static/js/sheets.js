// Reads what is typed or pasted where several creatures can go.

import { ask } from "./api.js";
import { isSame } from "./characters/library.js";
import { isPasted } from "./target.js";

export const COUNT = /^\s*(\d+)x?\s+/;

/** `3 zombie` is a count and a name, and so is a count before a stat block. A saved `7 of Nine` is only a name. */
export async function counting(written, { rules, bestiary }) {
  const [text, counted] = [written.trim(), written.trim().match(COUNT)];
  if (!counted) return { count: 1, text };
  const { names = [] } = isPasted(text) ? {} : await ask("names", { rules, bestiary, start: text });
  if (names.some(({ name }) => isSame(name, text))) return { count: 1, text };
  return { count: Number(counted[1]), text: text.replace(COUNT, "") };
}

/** A count is typed. A number that comes with a pasted stat block is part of its name, so it gets a count of 1. */
export function keepPastedNames(field) {
  field.addEventListener("paste", ({ clipboardData }) => {
    const pasted = clipboardData.getData("text").trim();
    if (field.selectionStart === 0 && isPasted(pasted) && COUNT.test(pasted)) {
      field.setRangeText("1 ", 0, field.selectionEnd, "end");
    }
  });
}

/** Each creature of a `statblock` or a `file`, with its `sheet`, or with a `message` that says why it was skipped. */
export async function sheetsIn(source, { rules, bestiary }) {
  const { creatures, skipped = [] } = await ask("creatures", { ...source, rules, bestiary });
  const read = creatures.map(({ assumed, ...sheet }) => ({ name: sheet.name, sheet }));
  return [...read, ...skipped.map(({ name, message }, place) => ({ name: name || `Unread ${place + 1}`, message }))];
}
