// Whoever's turn it is, or anyone chosen in its place: its actions and spells, and what is left of them.

import { chip, chipRow } from "../chips.js";
import { $, h, redraw } from "../dom.js";
import { draft, pick } from "./draft.js";
import { unreadLine } from "./roster.js";
import { isOfParty } from "./sides.js";
import { actor, fight, onFight, want, wanted } from "./store.js";

const chooser = $("#actor select");
const HEADINGS = {
  action: "Actions",
  "bonus action": "Bonus",
  "free action": "Free",
  "legendary action": "Legendary",
  "as a reaction": "Reactions",
  "on death": "On death",
};
let shownTurn;

const withWays = (option) => [option, ...option.ways];

export const ownAttacks = () => (fight.detail?.actor?.options ?? []).flatMap(withWays).map(({ attack }) => attack);

/** `chosen` is the attack in the composer, and `use` puts another there. */
export function drawActor(chosen, use) {
  const { idle, options = [], left_out = [] } = fight.detail?.actor ?? {};
  const one = actor();
  const isChosen = ({ attack }) => attack === chosen;
  const family = options.map(withWays).find((ways) => ways.some(isChosen)) ?? [];
  const current = family.find(isChosen);
  const offer = (option) => optionChip(option, isChosen(option), () => use(option, one));
  const row = (label, test) => chipRow(label, options.filter(test).map(offer));
  redraw($("#actor-pools"), idle && h("span.tag.dead", {}, `${idle}: cannot act`), one?.pools.map(pool));
  redraw(
    $("#actor-options"),
    Object.entries(HEADINGS).map(([timing, label]) => row(label, (it) => it.timing === timing && it.kind === "action")),
    row("Spells", ({ kind }) => kind === "spell"),
    chipRow("Or", family.slice(1).map(offer)),
    draft.armed && current && chipRow("Target", targets(one, current.reading.aim)),
    row("Other spells", ({ kind }) => kind === "other spell"),
  );
  redraw(
    $("#actor-notes"),
    current && h("p.muted.notation", {}, current.notation),
    one && !options.length && h("p.muted", {}, "It has no actions of its own. Type one below."),
    one && unreadLine({ unread: [...left_out, ...one.unread] }),
  );
}

function optionChip({ name, attack, notation, timing, kind, price, reading }, pressed, onclick) {
  const terms = [kind !== "action" && timing !== "action" && timing, price].filter(Boolean).join(", ");
  const element = chip([name, terms && h("small", {}, terms)], onclick, { pressed, key: attack, title: notation });
  element.classList.toggle("barred", reading.barred);
  return Object.assign(element, { ariaLabel: attack, ariaDescription: reading.barred ? `${terms}, not now` : terms });
}

const pool = ({ name, left, size }) =>
  h(`span.tag.pool.${left ? "" : "spent"}`, {}, `${name} `, h("b", {}, `${left}/${size}`));

/** The likely targets come first. */
function targets(owner, aim) {
  const isLikely = (one) => (isOfParty(one) === isOfParty(owner)) === (aim === "ally");
  const living = fight.combatants.filter(({ id, status }) => status !== "dead" && (id !== owner.id || aim === "ally"));
  const target = ({ id, name, hp }) => {
    const element = chip([name, h("small", {}, `${hp} HP`)], () => pick([id], true), { key: `on ${id}` });
    return Object.assign(element, { ariaLabel: `On ${name}` });
  };
  return living.toSorted((one, other) => isLikely(other) - isLikely(one)).map(target);
}

chooser.onchange = () => want({ actor: Number(chooser.value) });

onFight(() => {
  const turn = JSON.stringify([fight.fight, fight.turn]);
  if (wanted.actor && (turn !== shownTurn || !fight.detail?.actor)) want({ actor: 0 });
  shownTurn = turn;
  const others = fight.combatants.filter(({ name }) => name !== fight.turn);
  redraw(
    chooser,
    h("option", { value: 0 }, fight.turn ? `${fight.turn}'s turn` : "Whose actions?"),
    others.map(({ id, name }) => h("option", { value: id }, name)),
  );
  chooser.value = wanted.actor;
  $("#actor").hidden = !fight.combatants.length;
});
