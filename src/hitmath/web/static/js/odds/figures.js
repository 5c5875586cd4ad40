// The figures of each build: on its card, and side by side.

import { h } from "../dom.js";
import { counted, decimal, percent, signed, sum } from "../format.js";
import { inWords, notes } from "../ledger.js";
import { ranks } from "./ranks.js";

const SHOWN_ROUNDS = 6;
const FOR_A_MONSTER = { by: "Kill by round", rounds: "Rounds to a kill" };
const FOR_A_CHARACTER = { by: "Dropped to 0 by round", rounds: "Rounds until dropped to 0" };

const rankTag = (rank) => rank && h(rank === "highest" ? "span.tag.best" : "span.tag", {}, rank);
const facts = (pairs) =>
  h(
    "dl",
    {},
    pairs.filter(Boolean).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );

export const span = (rounds, fights) => `${fights > 1 ? `${fights} fights of ` : ""}${counted(rounds, "round")}`;

export const headline = ({ mean, meaning }, rank) =>
  h("p.total", {}, h("b", {}, decimal(mean)), ` ${meaning} `, rankTag(rank));

function series(label, means) {
  const shown = [...means.slice(0, SHOWN_ROUNDS).map(decimal), ...(means.length > SHOWN_ROUNDS ? ["…"] : [])];
  return h("p.by-round", {}, h("span.muted", {}, `${label} `), shown.join(", "));
}

/** The chances of the first line that rolls to hit, and of the first that allows a save. */
function chances({ attacks }) {
  const [rolled, saved] = [attacks.find(({ rolls }) => rolls), attacks.find((one) => one.saved !== null)];
  return [
    rolled && ["First attack hits", percent(rolled.hit)],
    saved && ["Target fails its save", percent(1 - saved.saved)],
  ];
}

/** Each of these two gives a build's `mean`, its `meaning`, and the `details` below it. */
export function oddsFigures(odds) {
  const fate = odds.target_is_character ? FOR_A_CHARACTER : FOR_A_MONSTER;
  const [means, fights] = [Object.values(odds.by_round), Object.values(odds.by_fight)];
  const varies = means.some((mean) => decimal(mean) !== decimal(odds.mean));
  const [round, killed] = Object.entries(odds.killed_by).at(-1) ?? [];
  const change = (amount) => signed(-Number(amount.toFixed(2)));
  const details = [
    fights.length > 1 && series("By fight", fights),
    varies && series("By round", means),
    facts([
      varies && ["Attacks in round 1", decimal(odds.mean)],
      [`${varies ? "Their " : ""}10th to 90th percentile`, `${odds.percentiles[10]} to ${odds.percentiles[90]}`],
      ...chances(odds),
      round && [`${fate.by} ${round}`, odds.never ? "never" : percent(killed)],
      odds.mean_rounds && [fate.rounds, decimal(odds.mean_rounds)],
      ...Object.entries(odds.prevented ?? {}).map(([name, amount]) => [
        varies ? `${name} in round 1` : name,
        change(amount),
      ]),
    ]),
    odds.house_rules.map((rule) => h("p.note", {}, h("b", {}, "House rule "), inWords(rule))),
    notes(odds),
  ];
  const meaning = varies || fights.length > 1 ? `a round, over ${span(means.length, fights.length)}` : "a round";
  return { mean: odds.mean_per_round, meaning, details };
}

/**
 * `byBuild` has each build's rows, and `noun` is what a row is of. A build may have no figure at some levels. Then all
 * are averaged over the levels that they share, as in the server's verdicts. If they share none, none is ranked.
 */
export function sweepFigures(byBuild, noun) {
  const hasFigure = (row) => row.mean_per_round !== null;
  const isShared = (_, line) => byBuild.every((rows) => hasFigure(rows[line]));
  const partial = !byBuild[0].some(isShared);
  return byBuild.map((rows) => {
    const means = rows.filter(partial ? hasFigure : isShared).map((row) => row.mean_per_round);
    const range = `${decimal(Math.min(...means))} to ${decimal(Math.max(...means))}`;
    const shared = !partial && byBuild.length > 1 && means.length < rows.length ? " that all have" : "";
    const details = facts([[`Over ${counted(means.length, noun)}${shared}`, range]]);
    return { mean: sum(means) / means.length, meaning: "on average", details, partial };
  });
}

export const ranksOf = (figures) => ranks(figures.map(({ mean, partial }) => (partial ? null : mean)));

/** A bar for each build, for a screen that has room for only one card. */
export function standings(builds, figures) {
  const [most, ranked] = [Math.max(...figures.map(({ mean }) => mean)), ranksOf(figures)];
  const row = ({ name, card }, place) => {
    const bar = h("span.share");
    bar.style.setProperty("--share", figures[place].mean / most || 0);
    const item = h(
      "li",
      {},
      h("span", {}, name, " ", rankTag(ranked[place])),
      h("b", {}, decimal(figures[place].mean)),
      bar,
    );
    item.dataset.color = card.dataset.color;
    return item;
  };
  return builds.length > 1 && builds.map(row);
}
