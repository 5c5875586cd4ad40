// Says when one side is down. Whether anyone gets up again is for the rules, so it names those who are not dead.

import { $ } from "../dom.js";
import { isOfParty, onSides } from "./sides.js";
import { fight, onFight } from "./store.js";

const DOWN = ["unconscious", "dying", "stable", "dead"];

function stateOf(side, subject) {
  const living = side.filter(({ status }) => status !== "dead");
  if (!living.length) return `${subject} is dead.`;
  if (!living.every(({ status }) => DOWN.includes(status))) return "";
  return `${subject} is down. Not dead: ${living.map(({ name }) => name).join(", ")}.`;
}

function ending() {
  const party = fight.combatants.filter(isOfParty);
  const foes = fight.combatants.filter((one) => !isOfParty(one));
  if (!party.length || !foes.length) return "";
  return [stateOf(foes, "Every foe"), stateOf(party, "The whole party")].filter(Boolean).join(" ");
}

function draw() {
  const [card, text] = [$("#ending"), ending()];
  const isNews = card.hidden && text && fight.result;
  $("p", card).textContent = text;
  card.hidden = !text;
  if (isNews) card.scrollIntoView({ block: "nearest" });
}

$("#ending button").onclick = () => $("#menu-open").click();
for (const onChange of [onFight, onSides]) onChange(draw);
