// Shows a hit's arithmetic, its notes, and hit points. Every number and sentence is the server's.

import { h } from "./dom.js";
import { labelled, signed } from "./format.js";
import { settings } from "./settings.js";

/** A step that explains the hit, and is no term of its sum. */
const isRemark = ({ rule, type, change, by }) => rule === "house rule" || !(type || change || by || rule === "roll");

/** The server names a house rule by its key and value. This puts its own wording for each in their place. */
export const inWords = (text) =>
  Object.entries(settings.words.house_rules).reduce((said, [code, words]) => said.replaceAll(code, words), text);

/** Each attack of a hit, what the attacker took in return, and the notes. */
export function ledger(hit, { retaliation, ...sentences }) {
  const parts = apart(hit.hits, sentences);
  return h(
    "div.ledger",
    {},
    parts.length > 1 ? parts.map(numbered) : attackRows(hit, sentences),
    retaliation.map((text) => h("p.retaliation", {}, `The attacker takes ${text}`)),
    notes(hit),
  );
}

/** A turn's sentences are those of its attacks, in order. */
function apart(hits, sentences) {
  const left = Object.entries(structuredClone(sentences));
  const own = (hit) => Object.fromEntries(left.map(([kind, all]) => [kind, all.splice(0, hit[kind].length)]));
  return hits.map((hit) => [hit, own(hit)]);
}

function numbered([hit, sentences], place) {
  const outcome = hit.outcome !== "hit" && h("span.tag", {}, hit.outcome);
  return h("div.attack", {}, h("p.which", {}, `Attack ${place + 1}`, outcome), attackRows(hit, sentences));
}

/** The checks, a row for each damage type, and what follows from one attack. */
function attackRows(hit, { checks, aftermath, triggers }) {
  const steps = hit.steps.filter((step) => !isRemark(step));
  const types = [...new Set(steps.map((step) => step.type))];
  const effects = Object.entries(hit.effects).map(
    ([name, lands]) => `${name}: ${lands ? "applies" : "does not apply"}`,
  );
  return [
    checks.map((check) => h("p.muted", {}, check)),
    types.map((type) => typeRow(type, { ...hit, steps })),
    hit.steps.filter(isRemark).map(({ detail }) => h("p.note.remark", {}, inWords(detail))),
    [...effects, ...aftermath, ...triggers].map((text) => h("p.follows", {}, text)),
    hit.healed > 0 && h("p.follows", {}, `Heals ${hit.healed}.`),
    Number.isInteger(hit.max_hp) && h("p.follows", {}, `Maximum HP is now ${hit.max_hp}.`),
  ];
}

function typeRow(type, hit) {
  const steps = hit.steps.filter((step) => step.type === type).map(stepTerm);
  const name = h("span.type", {}, type || "whole hit");
  name.dataset.type = type;
  return h("div.type-row", {}, name, h("span.steps", {}, steps), h("b.taken", {}, hit.by_type[type]));
}

function stepTerm({ rule, change, detail, dice = [], by }) {
  if (by) return h("span.step.overcome", {}, h("span.what", {}, h("s", {}, detail), ` overcome by ${by}`));
  if (rule !== "roll") return h("span.step.change", {}, h("b", {}, signed(change)), h("span.what", {}, detail));
  const what = detail === String(change) ? "" : detail;
  return h("span.step.roll", {}, h("b", {}, change), h("span.what", {}, what, faces(dice)));
}

function faces(dice, most = 24) {
  const shown = dice.slice(0, most).map((face) => h("i", {}, face));
  return dice.length > 0 && h("span.faces", {}, shown, dice.length > most && `… ${dice.length} dice`);
}

export function notes({ assumed = [], unread = [] }, whose = "") {
  const note = (kind, label) => (text) =>
    h(`p.note.${kind}`, {}, h("b", {}, label), whose && ` (${whose})`, " ", labelled(text));
  return [assumed.map(note("assumed", "Assumed")), unread.map(note("unread", "Not read"))];
}

/** A bar at `now`, with the stretch between that and `next` marked as lost or gained. */
export function hpBar(now, next, most) {
  const share = (hp) => Math.min(Math.max(hp / most, 0), 1);
  const level = share(next) > 0.5 ? "high" : share(next) > 0.25 ? "half" : "low";
  const bar = h(`div.hp-bar.${level}.${next > now ? "gains" : "loses"}`, { ariaHidden: "true" });
  bar.style.setProperty("--kept", share(Math.min(now, next)));
  bar.style.setProperty("--reach", share(Math.max(now, next)));
  return bar;
}
