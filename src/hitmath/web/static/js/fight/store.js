// The current fight as the server last gave it, and the one way to act on it.

import { Unreachable, ask, newSeed } from "../api.js";
import { $ } from "../dom.js";
import { clearErrors, showError } from "../errors.js";

const listeners = [];
let queue = Promise.resolve();

/** The answer to `show`. Its `result` is that of this page's last action, until something else changes the fight. */
export const fight = { combatants: [], prompts: [], log: [], fights: [] };

export const onFight = (listener) => listeners.push(listener);

/** Requests go one at a time, so that an old answer never replaces a newer one. */
function send(makeRequest) {
  const sent = queue.then(async () => {
    const request = makeRequest();
    const again = (error) => (error instanceof Unreachable ? ask("fight", request) : Promise.reject(error));
    const answer = await ask("fight", request).catch(again); // The key keeps a retry from landing twice.
    if (answer.unchanged) return;
    Object.assign(fight, answer);
    for (const listener of listeners) listener();
  });
  queue = sent.catch(() => {});
  return sent;
}

export const refresh = () => send(() => ({ action: { do: "show", since: fight.revision } }));

/**
 * Does an action, and says whether it landed. A refusal is shown at `field`, or at the one of `others` that it quotes.
 * It is for the fight as shown, and is refused if that has changed, unless `request` gives other fields instead.
 */
export async function act(action, { field = $("#fight-status"), others, request } = {}) {
  const key = `${newSeed()}-${newSeed()}`;
  try {
    await send(() => ({ action, key, ...(request ?? { fight: fight.fight, revision: fight.revision }) }));
    for (const place of [field.closest("form, .field"), $("#apply-bar")]) clearErrors(place);
    return true;
  } catch (error) {
    await refresh().catch(() => {});
    showError(error, field, others);
    return false;
  }
}

export const preview = (action) => ask("fight", { action, fight: fight.fight, preview: true });
