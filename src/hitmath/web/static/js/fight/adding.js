// Brings combatants in: by name, from a stat block or a file, or typed in.

import { Refusal, ask, untilAnswered } from "../api.js";
import { library, onLibrary } from "../characters/library.js";
import { chip, chipRow } from "../chips.js";
import { completeNames } from "../completion.js";
import { $, numberIn, offer, onSubmit, redraw } from "../dom.js";
import { clearErrors, showError } from "../errors.js";
import { MONSTERS } from "../examples.js";
import { onBytes } from "../files.js";
import { thisTab } from "../memory.js";
import { lookupSettings } from "../settings.js";
import { COUNT, counting, keepPastedNames, sheetsIn } from "../sheets.js";
import { isPasted } from "../target.js";
import { act, fight, onFight } from "./store.js";

const { creature, file, which } = $("#add").elements;
const typed = $("#typed form");
const fightRules = () => fight.setup ?? lookupSettings();

/** What is typed, and a file of several creatures, which stays open so that any number of them can be added. */
const kept = { text: "", count: 1, found: [], ...thisTab.read("adding") };
let reading = false;

function keep(change) {
  thisTab.write("adding", Object.assign(kept, change));
  $("#add-which").hidden = kept.found.length < 2;
  offer(
    which,
    kept.found.map(({ name }) => name),
  );
}

/** The first combatant starts a fight, under the rules in the header. */
function add(fields, field = creature, others = []) {
  return act(
    { do: "add", ...fields },
    { field, others, request: fight.fight ? { fight: fight.fight } : lookupSettings() },
  );
}

function addFound({ sheet, message }, count) {
  return sheet ? add({ sheet, count }) : showError(new Refusal({ message }), creature);
}

async function addFrom(source, count = 1) {
  const found = await sheetsIn(source, fightRules()).catch((error) => showError(error, creature));
  if (!found) return false;
  keep({ count, found: found.length > 1 ? found : [] });
  if (found.length < 2) return addFound(found[0], count);
  clearErrors($("#add"));
  which.focus();
  return true;
}

async function addWritten() {
  const written = creature.value;
  if (!written.trim()) return creature.focus();
  if (reading) return;
  reading = true;
  const added = await untilAnswered(() => counting(written, fightRules())).then(
    ({ count, text }) => (isPasted(text) ? addFrom({ statblock: text }, count) : add({ creature: text, count })),
    (error) => showError(error, creature),
  );
  reading = false;
  if (added && creature.value === written) keep({ text: (creature.value = "") });
}

async function addTyped() {
  const { called, defenses, character } = typed.elements;
  const numbers = (...names) => Object.fromEntries(names.map((name) => [name, numberIn(typed.elements[name])]));
  const sheet = {
    ...numbers("hp", "ac", "constitution", "touch_ac", "flat_footed_ac"),
    saves: numbers("con", "dex", "wis"),
    defenses: defenses.value,
  };
  const added = await add(
    { name: called.value, character: character.checked, creature: sheet },
    $("#typed-trouble"),
    typed.elements,
  );
  if (added) $("#typed").close();
}

/** Those who are already in the fight are not offered again. */
function drawSaved() {
  const isAbsent = (name) => !fight.combatants.some((one) => one.name === name);
  const parties = library.parties.filter(({ creatures }) => creatures.every(({ name }) => isAbsent(name)));
  const join = (name) => chip(name, () => add({ creature: name }));
  redraw(
    $("#add-saved"),
    chipRow("Parties", parties.map(({ name }) => name).map(join)),
    chipRow("Saved", library.characters.filter(isAbsent).map(join)),
  );
}

for (const onChange of [onLibrary, onFight]) onChange(drawSaved);
completeNames(creature, fightRules, { lead: COUNT, kinds: ["party", "class"], onPick: addWritten });
keepPastedNames(creature);
onSubmit($("#add"), addWritten);
onSubmit(typed, addTyped);
onBytes(file, (bytes) => addFrom({ file: bytes }));
$("#add-which button").onclick = () => addFound(kept.found[which.selectedIndex], kept.count);
creature.value = kept.text;
keep();
creature.addEventListener("input", () => {
  clearErrors($("#add"));
  keep({ text: creature.value });
});
$("#typed-open").onclick = () => {
  typed.reset();
  clearErrors(typed);
  $("#typed").showModal();
};
$("#sample").onclick = async () => {
  const words = await ask("words", fightRules()).catch((error) => showError(error, creature));
  if (!words || fight.combatants.length) return;
  const [first, ...also] = MONSTERS.map((name) => ({ creature: `${name} (${words.bestiary ?? words.bestiaries[0]})` }));
  add({ ...first, also: also.map((fields) => ({ do: "add", ...fields })) });
};
