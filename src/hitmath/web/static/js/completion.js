// Offers creatures' names under a field, as an ARIA combobox.

import { ask, coalesced } from "./api.js";
import { fill, h, redraw } from "./dom.js";
import { rating } from "./format.js";

const SHOWN = 8;
const LONGEST = 60;
let count = 0;

/**
 * `lookup()` gives the rules to search under. Text that matches `lead`, such as a count, is kept before the name.
 * `kinds` are those of the other names to offer: `party`, `class`.
 */
export function completeNames(field, lookup, { lead = /^/, kinds = [], onPick = () => {} } = {}) {
  const list = new NameList(field, (name) => {
    const isStartOfName = name.toLowerCase().startsWith(field.value.trimStart().toLowerCase());
    fill(field, isStartOfName ? name : (field.value.match(lead)?.[0] ?? "") + name);
    onPick();
  });
  const search = coalesced(async () => {
    const typed = field.value;
    const readings = new Set([typed.trim(), typed.replace(lead, "").trim()]); // A name may start with a number.
    const found = await matching([...readings], lookup(), kinds);
    if (field.value === typed && document.activeElement === field) list.offer(found);
  });
  field.addEventListener("input", (event) => (event.isTrusted ? search() : list.offer([])));
  field.addEventListener("click", () => field.value || search());
  field.addEventListener("blur", () => list.offer([]));
  field.addEventListener("keydown", (event) => list.handleKey(event));
}

class NameList {
  names = [];
  active = -1;
  element = h("ul.completions", { id: `completions-${++count}`, role: "listbox", ariaLabel: "Creatures" });

  constructor(field, pick) {
    Object.assign(this, { field, pick });
    Object.assign(field, { role: "combobox", ariaExpanded: "false", ariaAutoComplete: "list" });
    field.setAttribute("aria-controls", this.element.id);
    field.after(this.element);
    this.element.addEventListener("mousedown", (event) => event.preventDefault()); // The field keeps the focus.
  }

  offer(creatures) {
    const entry = (creature, place) => option(creature, `${this.element.id}-${place}`, () => this.pick(creature.name));
    this.names = creatures.map(({ name }) => name);
    redraw(this.element, creatures.map(entry));
    this.field.ariaExpanded = String(creatures.length > 0);
    this.highlight(-1);
  }

  highlight(place) {
    const entries = [...this.element.children];
    this.active = place;
    for (const entry of entries) entry.ariaSelected = String(entry === entries[place]);
    this.field.setAttribute("aria-activedescendant", entries[place]?.id ?? "");
  }

  handleKey(event) {
    const { names, active } = this;
    if (!names.length) return;
    if (event.key === "Enter" && active < 0) return this.offer([]);
    const act = {
      ArrowDown: () => this.highlight((active + 1) % names.length),
      ArrowUp: () => this.highlight((Math.max(active, 0) + names.length - 1) % names.length),
      Enter: () => this.pick(names[active]),
      Escape: () => this.offer([]),
    }[event.key];
    if (act) event.preventDefault();
    act?.();
  }
}

async function matching(readings, settings, kinds) {
  if (readings.some((name) => name.length > LONGEST || name.includes("\n"))) return [];
  const all = (await Promise.all(readings.map((name) => named(name, settings, kinds)))).flat();
  const found = [...new Map(all.map((one) => [one.name, one])).values()].slice(0, SHOWN);
  return found.length === 1 && readings.some((name) => name.toLowerCase() === found[0].name.toLowerCase()) ? [] : found;
}

async function named(name, settings, kinds) {
  const search = (op, asked) => ask(op, { ...settings, ...asked, limit: SHOWN }).catch(() => ({}));
  const [{ creatures = [] }, { names = [] }] = await Promise.all([
    search("creatures", { name }),
    name && kinds.length ? search("names", { start: name }) : {},
  ]);
  return [...names.filter(({ kind }) => kinds.includes(kind)), ...creatures];
}

function option({ name, cr, hp }, id, onclick) {
  const facts = [cr !== undefined && `CR ${rating(cr)}`, hp && `${hp} HP`].filter(Boolean).join(" · ");
  return h("li", { id, role: "option", onclick }, h("span", {}, name), h("small", {}, facts));
}
