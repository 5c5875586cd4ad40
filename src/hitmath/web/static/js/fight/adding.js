// Brings combatants in: by name, from a stat block or a file, or typed in.

import { ask } from "../api.js";
import { completeNames } from "../completion.js";
import { $, numberIn, onFile, onSubmit } from "../dom.js";
import { clearErrors } from "../errors.js";
import { MONSTERS } from "../examples.js";
import { lookupSettings, settings } from "../settings.js";
import { act, fight } from "./store.js";

const COUNT = /^(\d+)x? +/;
const { creature, file } = $("#add").elements;
const typed = $("#typed form");

/** The first combatant starts a fight, under the rules in the header. */
function add(fields, field = creature, others = []) {
  return act(
    { do: "add", ...fields },
    { field, others, request: fight.fight ? { fight: fight.fight } : lookupSettings() },
  );
}

async function addWritten() {
  const text = creature.value.trim();
  if (!text) return creature.focus();
  const named = { creature: text.replace(COUNT, ""), count: Number(text.match(COUNT)?.[1] ?? 1) };
  const added = await add(/\n|^\{/.test(text) ? { creature: { statblock: text } } : named);
  if (added && creature.value.trim() === text) creature.value = "";
}

async function addTyped() {
  const { called, defenses, character } = typed.elements;
  const numbers = (...names) => Object.fromEntries(names.map((name) => [name, numberIn(typed.elements[name])]));
  const sheet = {
    ...numbers("hp", "ac", "constitution"),
    saves: numbers("con", "dex", "wis"),
    defenses: defenses.value,
  };
  const added = await add({ name: called.value, character: character.checked, creature: sheet }, $("#typed-trouble"), [
    defenses,
  ]);
  if (added) $("#typed").close();
}

/** House rules go by a name that cannot be sent back, so the header's stand in for them. */
const fightRules = () => (settings.words.rulesets.includes(fight.rules) ? { rules: fight.rules } : lookupSettings());

completeNames(creature, fightRules, { lead: COUNT, onPick: addWritten });
onSubmit($("#add"), addWritten);
onSubmit(typed, addTyped);
onFile(file, (statblock) => add({ creature: { statblock } }));
creature.addEventListener("input", () => clearErrors($("#add")));
$("#typed-open").onclick = () => {
  typed.reset();
  clearErrors(typed);
  $("#typed").showModal();
};
$("#sample").onclick = async () => {
  const { bestiary, bestiaries } = await ask("words", fightRules());
  for (const name of MONSTERS) if (!(await add({ creature: `${name} (${bestiary ?? bestiaries[0]})` }))) return;
};
