// A comparison as a table that can be sorted and filtered, and where its leader loses.

import { $, button, h, redraw } from "../dom.js";
import { counted, decimal, percent, rating } from "../format.js";
import { notes } from "../ledger.js";
import { span } from "./figures.js";
import { ranks } from "./ranks.js";

const NAMED_LOSSES = 8;
const [filter, losing] = [$("#odds-filter"), $("#odds-losing")];
const fact = (heading, key, write = String) => ({ heading, value: ([row]) => row[key], write });
const FACTS = {
  slice: [fact("Target", "target"), fact("CR", "cr", rating), fact("AC", "ac"), fact("HP", "hp")],
  ac: [fact("AC", "ac")],
  levels: [fact("Level", "level"), fact("AC", "ac", (ac) => String(Number(ac.toFixed(1))))],
};
const WHERE = { slice: "against ", ac: "at AC ", levels: "at level " };
let shown;
let order = {};

/** `sweep.rows` go build by build. A line of the table is one target's row of each. `leader` is a build's place. */
export function showTable(sweep, { mode, names, leader, fights }) {
  const count = sweep.rows.length / names.length;
  const lines = sweep.rows.slice(0, count).map((_, line) => names.map((_, build) => sweep.rows[build * count + line]));
  if (mode === "slice") lines.sort(([one], [other]) => one.cr - other.cr);
  const loses = (rows) =>
    leader >= 0 && rows[leader].mean_per_round !== null && !ranks(rows.map((row) => row.mean_per_round))[leader];
  const kills = mode === "slice" ? `, and the chance of a kill by round ${sweep.rounds}` : "";
  const columns = [
    ...FACTS[mode],
    ...names.map((heading, place) => ({ heading, place, value: (rows) => rows[place].mean_per_round })),
  ];
  shown = { lines, columns, loses, killed: `killed_by_${sweep.rounds}` };
  const losses = lines.filter(loses);
  redraw(
    $("#odds-verdicts"),
    sweep.verdicts.map((text) => h("p", {}, text)),
    losses.length > 0 && h("p.losses", {}, lossesOf(names[leader], losses, mode)),
  );
  redraw($("#odds-notes"), notes(sweep));
  $("#odds-details caption").textContent = `Mean damage a round, over ${span(sweep.rounds, fights)}${kills}`;
  $("span", losing.parentElement).textContent = `Only where ${names[leader]} loses`;
  losing.parentElement.hidden = !losses.length;
  filter.hidden = mode !== "slice";
  $("#odds-details").hidden = false;
  drawLines();
}

export const hideTable = () => ($("#odds-details").hidden = true);

/** The widest gaps come first among targets. Levels and ACs keep their order. */
function lossesOf(leader, losses, mode) {
  const best = (rows) => rows.reduce((one, other) => (other.mean_per_round > one.mean_per_round ? other : one));
  const gap = (rows) => best(rows).mean_per_round - rows.find(({ build }) => build === leader).mean_per_round;
  const sorted = mode === "slice" ? losses.toSorted((one, other) => gap(other) - gap(one)) : losses;
  const byWinner = Map.groupBy(sorted, (rows) => best(rows).build);
  const clauses = [...byWinner].map(([winner, lines]) => {
    const more = lines.length > NAMED_LOSSES ? ` and ${lines.length - NAMED_LOSSES} more` : "";
    return `to ${winner} ${WHERE[mode]}${lines.slice(0, NAMED_LOSSES).map(FACTS[mode][0].value).join(", ")}${more}`;
  });
  return `${leader} has the highest average, but loses ${clauses.join("; ")}.`;
}

function drawLines() {
  const { lines, columns, loses } = shown;
  const wanted = filter.hidden ? "" : filter.value.trim().toLowerCase();
  const onlyLosses = losing.checked && !losing.parentElement.hidden;
  const kept = lines.filter((rows) => rows[0].target.toLowerCase().includes(wanted) && (!onlyLosses || loses(rows)));
  const by = columns.find(isSorted);
  if (by) kept.sort((one, other) => order.sign * compare(by.value(one), by.value(other)));
  redraw($("#odds-details thead tr"), columns.map(heading));
  redraw($("#odds-details tbody"), kept.map(line));
  $("#odds-count").textContent = kept.length < lines.length ? `${kept.length} of ${counted(lines.length, "row")}` : "";
}

const isSorted = ({ heading, place }) => heading === order.heading && place === order.place;
const compare = (one, other) => (typeof one === "string" ? one.localeCompare(other) : one - other);

/** A build's column starts with its best. */
function heading(column, index) {
  const { heading, place } = column;
  const onclick = () => {
    order = { heading, place, sign: isSorted(column) ? -order.sign : place === undefined ? 1 : -1 };
    drawLines();
  };
  const ariaSort = isSorted(column) ? { 1: "ascending", [-1]: "descending" }[order.sign] : null;
  return h(
    index && place === undefined ? "th.fact" : "th",
    { scope: "col", ariaSort },
    button("sort", { onclick, key: `${place} ${heading}` }, heading),
  );
}

function line(rows) {
  const ranked = ranks(rows.map((row) => row.mean_per_round));
  const cell = ({ place, value, write }, column) => {
    if (write)
      return column ? h("td.muted.fact", {}, write(value(rows) ?? "")) : h("th", { scope: "row" }, value(rows));
    const killed = rows[place][shown.killed] ?? null;
    const mean = value(rows) === null ? "–" : decimal(value(rows));
    return h(
      ranked[place] === "highest" ? "td.best" : "td",
      {},
      mean,
      killed !== null && h("small", {}, percent(killed)),
    );
  };
  return h("tr", {}, shown.columns.map(cell));
}

filter.oninput = losing.oninput = drawLines;
