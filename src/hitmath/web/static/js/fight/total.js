// Puts the total that the table rolled to hit in place of an attack's own roll.

import { Refusal, Unreachable, ask } from "../api.js";
import { fight, readAttack } from "./store.js";

const NO_TOTAL = "As it is written, that attack takes no total. Leave out any advantage, or give the d20.";

const unlessRefused = (asking) =>
  asking.catch((error) => (error instanceof Unreachable ? Promise.reject(error) : null));

/** Gives the attack's new text. */
export async function withTotal({ attack, by, dialect }, total) {
  const rolled = (text) => `${text}, rolled ${total} to hit`;

  // An action by name takes one more clause, and so does damage alone.
  const reading = await unlessRefused(readAttack({ attack: rolled(attack), by, dialect }));
  if (reading && !reading.roll) return rolled(attack);

  // An attack that is written out has its own bonus taken off first.
  const edited = await unlessRefused(ask("edit", { ...fight.setup, attack, dialect, change: { switch: "to hit" } }));
  if (edited && !edited.owner && !edited.roll) return rolled(edited.attack);
  throw new Refusal({ message: NO_TOTAL, field: ["total"] });
}
