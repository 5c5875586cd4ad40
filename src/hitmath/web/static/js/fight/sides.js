// Who is of the party: the characters and nobody else, unless this tab has been told otherwise.

import { thisTab } from "../memory.js";
import { fight, isCharacter, onFight } from "./store.js";

const listeners = [];

/** For one fight, by id, whether a combatant is of the party. */
let sides = thisTab.read("sides") ?? {};

const said = () => (sides.fight === fight.fight ? sides.party : {});

export const isOfParty = (one) => said()[one.id] ?? isCharacter(one);

export const onSides = (listener) => listeners.push(listener);

export function takeSides(combatants, ofParty = true) {
  sides = {
    fight: fight.fight,
    party: { ...said(), ...Object.fromEntries(combatants.map(({ id }) => [id, ofParty])) },
  };
  thisTab.write("sides", sides);
  for (const listener of listeners) listener();
}

onFight(() => {
  if (sides.fight && !fight.fights.some(({ name }) => name === sides.fight)) thisTab.write("sides", (sides = {}));
});
