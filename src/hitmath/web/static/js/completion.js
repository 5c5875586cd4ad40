// Offers creatures' names under a field, as an ARIA combobox.

import { ask, coalesced } from "./api.js";
import { fill, h, redraw } from "./dom.js";
import { rating } from "./format.js";

const SHOWN = 8;
const LONGEST = 60;
let count = 0;

/** `lookup()` gives the rules to search under. Text that matches `lead`, such as a count, is kept before the name. */
export function completeNames(field, lookup, { lead = /^/, onPick = () => {} } = {}) {
  const list = h("ul.completions", { id: `completions-${++count}`, role: "listbox", ariaLabel: "Creatures" });
  let names = [];
  let active = -1;

  function highlight(place) {
    active = place;
    [...list.children].forEach((option, at) => (option.ariaSelected = String(at === place)));
    field.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }

  function offer(creatures) {
    names = creatures.map(({ name }) => name);
    redraw(
      list,
      creatures.map((creature, place) => option(creature, `${list.id}-${place}`, () => pick(place))),
    );
    field.ariaExpanded = String(names.length > 0);
    highlight(-1);
  }

  function pick(place) {
    fill(field, (field.value.match(lead)?.[0] ?? "") + names[place]);
    onPick();
  }

  const search = coalesced(async () => {
    const typed = field.value;
    const found = await matching(typed.replace(lead, "").trim(), lookup());
    if (field.value === typed && document.activeElement === field) offer(found);
  });

  field.addEventListener("input", (event) => (event.isTrusted ? search() : offer([])));
  field.addEventListener("click", () => field.value || search());
  field.addEventListener("blur", () => offer([]));
  field.addEventListener("keydown", (event) => {
    if (!names.length) return;
    if (event.key === "Enter" && active < 0) return offer([]);
    const act = {
      ArrowDown: () => highlight((active + 1) % names.length),
      ArrowUp: () => highlight((Math.max(active, 0) + names.length - 1) % names.length),
      Enter: () => pick(active),
      Escape: () => offer([]),
    }[event.key];
    if (act) event.preventDefault();
    act?.();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The field keeps the focus.
  Object.assign(field, { role: "combobox", ariaExpanded: "false", ariaAutoComplete: "list" });
  field.setAttribute("aria-controls", list.id);
  field.after(list);
}

async function matching(name, settings) {
  if (name.length > LONGEST || name.includes("\n")) return [];
  const { creatures = [] } = await ask("creatures", { ...settings, name, limit: SHOWN }).catch(() => ({}));
  return creatures.length === 1 && creatures[0].name.toLowerCase() === name.toLowerCase() ? [] : creatures;
}

function option({ name, cr, hp }, id, onclick) {
  const facts = [cr !== undefined && `CR ${rating(cr)}`, hp && `${hp} HP`].filter(Boolean).join(" · ");
  return h("li", { id, role: "option", onclick }, h("span", {}, name), h("small", {}, facts));
}
