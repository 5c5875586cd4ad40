// Shows what a forecast found. Every figure is the server's.

import { h } from "../dom.js";
import { counted } from "../format.js";
import { notes } from "../ledger.js";

/** With this many fights the margin is about two points, and an answer comes in a second. */
export const QUICK = 2000;
/** The same seed each time, so that a figure moves only when the question does. */
export const SEED = 1;

/** Never rounds something that happened to 0%, nor something that failed to 100%. */
export function share(chance) {
  if (chance > 0 && chance < 0.01) return "<1%";
  return chance > 0.99 && chance < 1 ? ">99%" : `${Math.round(100 * chance)}%`;
}

export function headline(found) {
  const { win, margin, draw, mean_rounds, anyone_drops, anyone_dies, anyone_petrified, win_if_focused } = found;
  const fact = (label, value) => h("div", {}, h("dt", {}, label), h("dd", {}, value));
  const points = Math.max(100 * margin, 0.1).toFixed(margin < 0.0095 ? 1 : 0);
  return [
    h("p.total", {}, "The party wins ", h("b", {}, share(win)), ` ±${points}`),
    h(
      "dl.facts",
      {},
      fact("Someone drops", share(anyone_drops)),
      fact("Someone dies", share(anyone_dies)),
      anyone_petrified > 0 && fact("Someone is petrified", share(anyone_petrified)),
      fact("Rounds", mean_rounds.toFixed(1)),
      fact("Wins if foes focus", share(win_if_focused)),
      draw > 0 && fact("Draws", share(draw)),
    ),
  ];
}

/** The first thing assumed holds of every forecast, and is always said. */
export function takenForGranted({ assumed: [first, ...assumed], unread }) {
  const summary = h("summary", {}, `${counted(assumed.length, "more assumption")}, and ${unread.length} not read`);
  const more = assumed.length + unread.length > 0 && h("details.granted", {}, summary, notes({ assumed, unread }));
  return [h("small", {}, first), more];
}

export function firstToDrop({ combatants }, most = 6) {
  const fates = combatants.filter(({ drops_first }) => drops_first > 0);
  const bar = ({ name, drops_first }) => {
    const line = h("li", {}, h("span", {}, name), h("b", {}, share(drops_first)));
    line.style.setProperty("--share", drops_first);
    return line;
  };
  const likeliest = fates.toSorted((one, other) => other.drops_first - one.drops_first).slice(0, most);
  return fates.length > 0 && [h("h3", {}, "Who drops first"), h("ol.firsts", {}, likeliest.map(bar))];
}
