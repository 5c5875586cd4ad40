// The target of the Hit and Odds views: a name, defenses or a stat block, with some numbers changed.

import { ask, namesIn } from "./api.js";
import { h, numberIn, offer, redraw } from "./dom.js";
import { rating } from "./format.js";
import { lookupSettings } from "./settings.js";

/** These are shown with the result instead. */
const NOTE = /(assumed|unread) "[^"]*"(; )?/g;

/** Whether text may be a stat block or a file, and is no mere name. */
export const isPasted = (text) => /\n|^[{[]/.test(text);

/** Has the server read the form's `target`, and describes it in `card`. Gives the creature, and a request's target. */
export async function readTarget({ elements }, card, numbers) {
  const text = elements.target.value.trim();
  const picked = await pickOne(text, elements.which);
  const creature = await ask("creature", { ...lookupSettings(), target: picked ?? text }).catch((error) => {
    redraw(card);
    throw error;
  });
  redraw(card, describe(creature));
  for (const name of numbers) elements[name].placeholder = creature[name] ?? "";
  const given = Object.fromEntries(numbers.map((name) => [name, numberIn(elements[name])]));
  const kind = !creature.source ? "defenses" : creature.source === "statblock" ? "statblock" : "name";
  return { creature, target: { [kind]: text, ...picked, ...given } };
}

/** Lists the creatures of a file that holds several, and gives the chosen one as a target. */
async function pickOne(statblock, list) {
  const names = isPasted(statblock) ? await namesIn(statblock, lookupSettings()).catch(() => []) : [];
  offer(list, names);
  list.hidden = names.length < 2;
  return list.hidden ? null : { statblock, name: list.value };
}

function describe({ name, type, cr, defenses }) {
  const facts = [type, cr !== undefined && `CR ${rating(cr)}`].filter(Boolean).join(", ");
  const rules = defenses.replace(NOTE, "").replace(/; $/, "");
  return (
    name && [h("b", {}, name), h("span.muted", {}, ` ${[facts, rules || "no defenses"].filter(Boolean).join(" · ")}`)]
  );
}
