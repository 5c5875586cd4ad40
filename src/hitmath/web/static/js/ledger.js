// Shows a hit's arithmetic, its notes, and hit points. Every number and sentence is the server's.

import { h } from "./dom.js";
import { signed } from "./format.js";

/** The checks, a row for each damage type, and what follows from the hit. */
export function ledger(hit, { checks, triggers }) {
  const types = [...new Set(hit.steps.map((step) => step.type))];
  const effects = Object.entries(hit.effects).map(
    ([name, lands]) => `${name}: ${lands ? "applies" : "does not apply"}`,
  );
  return h(
    "div.ledger",
    {},
    checks.map((check) => h("p.muted", {}, check)),
    types.map((type) => typeRow(type, hit)),
    [...effects, ...triggers].map((text) => h("p.follows", {}, text)),
    hit.healed > 0 && h("p.follows", {}, `Heals ${hit.healed}.`),
    notes(hit),
  );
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
  const note = (kind, label) => (text) => h(`p.note.${kind}`, {}, h("b", {}, label), whose && ` (${whose})`, " ", text);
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
