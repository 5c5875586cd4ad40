// The chips that build an attack without typing.

import { chip, chipRow } from "../chips.js";
import { fill } from "../dom.js";
import { ATTACKS } from "../examples.js";
import { settings } from "../settings.js";
import { addDie, addOne, findClause, setType, toggleClause } from "./edits.js";

const DICE = [4, 6, 8, 10, 12];
/** These only mean something in a turn of several attacks. */
const TURN_FLAGS = ["vex", "if hit", "if crit", "otherwise"];

export function attackPalette(field) {
  const { types, tags, flags } = settings.words;
  const edit = (label, change, details) => chip(label, () => fill(field, change(field.value)), details);
  const toggle = (clause, pattern) => {
    const written = findClause(field.value, pattern);
    return edit(written ?? clause, (text) => toggleClause(text, pattern, clause), {
      pressed: Boolean(written),
      key: clause,
    });
  };
  const word = (name) => toggle(name, new RegExp(`^${name}$`, "i"));
  const type = (name) => {
    const one = edit(name, (text) => setType(text, name));
    one.dataset.type = name;
    return one;
  };
  return [
    chipRow(
      "Examples",
      Object.entries(ATTACKS).map(([name, text]) => edit(name, () => text, { title: text })),
    ),
    chipRow("Dice", [
      ...DICE.map((sides) => edit(`d${sides}`, (text) => addDie(text, sides))),
      edit("+1", addOne),
      edit("Clear", () => ""),
    ]),
    chipRow("Type", types.map(type)),
    chipRow("Roll", [
      toggle("+5 to hit", /^[+-].* to hit$/i),
      toggle("DC 13 dex half", /^DC \d+ \w+( half)?$/i),
      ...flags.filter((flag) => !TURN_FLAGS.includes(flag)).map(word),
    ]),
    chipRow("Tags", tags.map(word)),
  ];
}
