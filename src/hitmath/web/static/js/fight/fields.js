// The composer's fields, and the action that they and the draft make.

import { Refusal } from "../api.js";
import { $, facesIn, numberIn } from "../dom.js";
import { ATTACKS } from "../examples.js";
import { settings } from "../settings.js";
import { draft } from "./draft.js";
import { actor, fight, readAttack } from "./store.js";
import { withTotal } from "./total.js";

export const fields = $("#composer").elements;

/** These belong to one action, and go when it does. */
const FOR_ONE_ACTION = { rolls: "", damage: "", d20: "", total: "", outcome: "", spell: "", rounds: "", caster: "" };

export const MODES = {
  hit: { label: "Attack", example: ATTACKS.Fireball, read: hit },
  heal: { label: "Healing", example: "2d4+2", read: amount },
  temp: { label: "Temporary hit points", example: "5", read: amount },
  defend: { label: "Defenses", example: "resistance (fire)", read: defense },
};

export const written = () => fields.text.value.trim();

export function clearRulings() {
  for (const [name, value] of Object.entries(FOR_ONE_ACTION)) fields[name].value = value;
  for (const name of ["by", "split", "force"]) fields[name].checked = false;
  draft.saves.clear();
  draft.overruled.clear();
}

function amount(text) {
  return { amount: text, rolls: facesIn(fields.rolls) };
}

const asWritten = (attack) => ({
  attack,
  by: fields.by.checked ? actor()?.name : undefined,
  dialect: settings.chosen.dialect,
});

function totalIn(field) {
  const total = numberIn(field);
  if (total === undefined || (Number.isInteger(total) && total >= 0)) return total;
  throw new Refusal({ message: "A total must be a whole number, 0 or more.", field: [field.dataset.field ?? field.name] });
}

export const takesTotal = ({ outcome, attacks }) => outcome && attacks === 1;

/** Only what the attack has a place for is said of it. */
function hit(attack, targets, { save, roll, outcome, attacks, barred }) {
  const damage = attacks === 1 ? totalIn(fields.damage) : undefined;
  const byName = (chosen) =>
    Object.fromEntries(targets.filter(({ id }) => chosen.has(id)).map(({ id, name }) => [name, chosen.get(id)]));
  return {
    ...asWritten(attack),
    rolls: damage === undefined ? facesIn(fields.rolls) : `${damage} total`,
    d20: roll ? numberIn(fields.d20) : undefined,
    outcome: (outcome && fields.outcome.value) || undefined,
    saves: save ? byName(draft.saves) : undefined,
    saved: save && !fields.rollSaves.checked && !draft.armed ? false : undefined,
    overrule: byName(draft.overruled),
    split: attacks > 1 && fields.split.checked,
    force: barred && fields.force.checked,
  };
}

function defense(defenses) {
  const [name, concentration] = [fields.spell.value || undefined, fields.caster.value || undefined];
  return { defenses, name, concentration, rounds: numberIn(fields.rounds) };
}

/** A split turn takes its targets in the order picked. */
export function picked() {
  const targets = fight.combatants.filter(({ id }) => draft.picked.has(id));
  const order = [...draft.picked];
  return fields.split.checked ? targets.sort((one, other) => order.indexOf(one.id) - order.indexOf(other.id)) : targets;
}

let known = {};

/** It is asked for once for each text and each state of the fight. */
async function readingOf(text) {
  const about = JSON.stringify([asWritten(text), fight.revision]);
  if (known.about !== about) known = { about, reading: await readAttack(asWritten(text)) };
  return known.reading;
}

/** The attack's reading, and the action if it has targets. Both are of the fields as they are when it returns. */
export async function compose() {
  const [text, mode, total] = [written(), fields.mode.value, numberIn(fields.total)];
  const reading = text && mode === "hit" && fight.fight ? await readingOf(text) : null;
  const hasTotal = reading && takesTotal(reading) && total !== undefined;
  const attack = hasTotal ? await withTotal(asWritten(text), totalIn(fields.total)) : text;
  if (text !== written() || mode !== fields.mode.value || total !== numberIn(fields.total)) return compose();
  const targets = picked();
  if (!text || !targets.length) return { reading };
  const names = targets.map(({ name }) => name);
  return {
    reading,
    action: { do: mode, targets: names, seed: draft.seed, ...MODES[mode].read(attack, targets, reading) },
  };
}

/** Of several ways to say one thing, the one that was given last stands. */
function oneOf(...ways) {
  for (const field of ways) {
    field.addEventListener("input", () => {
      if (field.value) for (const other of ways) if (other !== field) other.value = "";
    });
  }
}

oneOf(fields.d20, fields.total, fields.outcome);
oneOf(fields.rolls, fields.damage);
