// Lays out the answers to `odds`, `compare` and `chart`.

import { h } from "../dom.js";
import { decimal, percent, rating, signed, sum } from "../format.js";
import { notes } from "../ledger.js";

const headline = (mean, meaning) => h("p.total", {}, h("b", {}, decimal(mean)), ` ${meaning}`);
const facts = (pairs) =>
  h(
    "dl",
    {},
    pairs.filter(Boolean).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );

export function oddsFigures(odds) {
  const [round, killed] = Object.entries(odds.killed_by).at(-1) ?? [];
  const change = (amount) => signed(-Number(amount.toFixed(2)));
  return [
    headline(odds.mean, "a round"),
    facts([
      ["10th to 90th percentile", `${odds.percentiles[10]} to ${odds.percentiles[90]}`],
      ["First attack hits", percent(odds.hit_chance)],
      round && [`Kill by round ${round}`, odds.never ? "never" : percent(killed)],
      odds.mean_rounds && ["Rounds to a kill", decimal(odds.mean_rounds)],
      ...Object.entries(odds.prevented ?? {}).map(([defense, amount]) => [defense, change(amount)]),
    ]),
    odds.house_rules.map((rule) => h("p.note", {}, h("b", {}, "House rule "), rule)),
    notes(odds),
  ];
}

export function sweepFigures(rows) {
  const means = rows.map((row) => row.mean);
  const range = `${decimal(Math.min(...means))} to ${decimal(Math.max(...means))}`;
  return [headline(sum(means) / means.length, "on average"), facts([[`Over ${rows.length} targets`, range]])];
}

export function sweepDetails(sweep, names, rounds) {
  const count = sweep.rows.length / names.length;
  const columns = sweep.rows
    .slice(0, count)
    .map((_, target) => names.map((_, build) => sweep.rows[build * count + target]));
  columns.sort(([one], [other]) => one.cr - other.cr);
  const named = columns[0][0].hp !== null;
  const headings = [...(named ? ["Target", "CR", "AC", "HP"] : ["AC"]), ...names];
  const table = h(
    "table",
    {},
    h("caption", {}, `Mean damage a round${rounds ? `, and the chance of a kill by round ${rounds}` : ""}`),
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h(
      "tbody",
      {},
      columns.map((rows) => targetRow(rows, named, rounds)),
    ),
  );
  return [sweep.verdicts.map((text) => h("p", {}, text)), h("div.scroll", { tabIndex: 0 }, table), notes(sweep)];
}

function targetRow(rows, named, rounds) {
  const { target, cr, ac, hp } = rows[0];
  const [heading, ...about] = named ? [target, rating(cr), ac, hp] : [ac];
  const best = rows.some(({ mean }) => mean !== rows[0].mean) && Math.max(...rows.map(({ mean }) => mean));
  const cell = (row, killed = row[`killed_by_${rounds}`] ?? null) =>
    h(row.mean === best ? "td.best" : "td", {}, decimal(row.mean), killed !== null && h("small", {}, percent(killed)));
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, heading),
    about.map((fact) => h("td.muted", {}, fact)),
    rows.map((row) => cell(row)),
  );
}

/** As an image, an SVG can run no script and load nothing. */
export const chartImage = (svg, names) =>
  h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: `Chart of the damage of ${names.join(", ")}` });
