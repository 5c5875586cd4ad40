// Asks the form's question. A build that is refused is set aside with its error, and the others go on.

import { Refusal, insist } from "../api.js";
import { $, numberIn } from "../dom.js";
import { settings } from "../settings.js";
import { creatureReader } from "../target.js";
import { oddsFigures, sweepFigures } from "./figures.js";

const fields = $("#odds-form").elements;
const MOST_ACS = 100;
const NOUNS = { slice: "target", ac: "AC", levels: "level" };

export const targetReader = creatureReader({
  field: fields.target,
  which: fields.which,
  card: $("#odds-creature"),
  numbers: [fields.ac, fields.hp],
});

const turnsByName = (builds) => Object.fromEntries(builds.map(({ name, turns }) => [name, turns]));

/**
 * Gives the `builds` that were answered, their `figures`, the `question` to chart, and perhaps a `sweep`. Each other
 * build's error goes to `refuse`. An error that is no one build's is thrown.
 */
export function askAbout(builds, refuse) {
  const shared = {
    ...settings.chosen,
    rounds: numberIn(fields.rounds) ?? Number(fields.rounds.placeholder),
    fights: numberIn(fields.fights),
    short_rests: numberIn(fields.short_rests),
  };
  const mode = fields.against.value;
  if (mode === "creature") return askOdds(builds, shared, refuse);
  return askSweep(builds, { ...shared, ...{ slice, ac, levels }[mode]() }, NOUNS[mode], refuse);
}

async function askOdds(builds, shared, refuse) {
  const read = await targetReader.read();
  const target = { ...read.target, states: fields.character.checked ? ["character"] : undefined };
  const answer = (build) =>
    insist("odds", { ...shared, attack: build.turns, target }).catch((error) => void refuse(build, error));
  const answers = await Promise.all(builds.map(answer));
  const good = builds.filter((_, place) => answers[place]);
  const question = { ...shared, builds: turnsByName(good), targets: [target] };
  return { builds: good, figures: answers.filter(Boolean).map(oddsFigures), question };
}

async function askSweep(builds, shared, noun, refuse) {
  if (!builds.length) return { builds, figures: [] };
  const question = { ...shared, builds: turnsByName(builds) };
  try {
    const sweep = await insist("compare", question);
    const count = sweep.rows.length / builds.length;
    const byBuild = builds.map((_, place) => sweep.rows.slice(place * count, (place + 1) * count));
    return { builds, figures: sweepFigures(byBuild, noun), question, sweep };
  } catch (error) {
    const bad = error.field?.[0] === "builds" && builds.find(({ name }) => name === error.field[1]);
    if (!bad) throw error;
    refuse(bad, error);
    return askSweep(builds.toSpliced(builds.indexOf(bad), 1), shared, noun, refuse);
  }
}

function ac() {
  const [low, high] = [fields.low, fields.high].map(numberIn);
  const refusal = (field, message) => new Refusal({ field: [field], message });
  if (!Number.isInteger(low)) throw refusal("low", "The first AC must be a whole number.");
  if (!Number.isInteger(high) || high < low || high >= low + MOST_ACS) {
    throw refusal("high", `The last AC must be a whole number from ${low} to ${low + MOST_ACS - 1}.`);
  }
  return { ac: Array.from({ length: high - low + 1 }, (_, step) => low + step) };
}

const slice = () => ({ cr: fields.cr.value.trim() || "0-", type: fields.type.value.trim() || undefined });

const levels = () => ({
  levels: fields.levels.value.trim() || fields.levels.placeholder,
  cr: fields.monsters.checked ? "level" : undefined,
});
