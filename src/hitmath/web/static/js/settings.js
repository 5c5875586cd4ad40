// The rules in use, and their words. The browser remembers them between visits.

import { ask } from "./api.js";

const STORED = "hitmath-settings";
const listeners = [];

export const settings = {
  /** What goes into each request: `rules`, and perhaps `bestiary` and `dialect`. */
  chosen: {},
  /** The answer to `words` under those rules. */
  words: null,
};

export const onSettings = (listener) => listeners.push(listener);

/** For the requests that read no dice, and so take no dialect. */
export const lookupSettings = () => ({ rules: settings.chosen.rules, bestiary: settings.chosen.bestiary });

export const baseRules = () => settings.chosen.rules?.base ?? settings.words.rules;

export const hasBestiary = () => Boolean(settings.chosen.bestiary ?? settings.words.bestiary);

/** Throws a Refusal, and changes nothing, if the server does not take the rules. */
export async function choose({ rules, bestiary, dialect }) {
  settings.words = await ask("words", { rules });
  settings.chosen = { rules, bestiary, dialect };
  localStorage.setItem(STORED, JSON.stringify(settings.chosen));
  for (const listener of listeners) listener();
}

export async function restoreSettings() {
  try {
    await choose(JSON.parse(localStorage.getItem(STORED)) ?? {});
  } catch {
    await choose({});
  }
}
