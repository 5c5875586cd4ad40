// The Forecast view: two sides, their chances as the counts change, and the way into that fight.

import { coalesced, insist } from "../api.js";
import { library, loadLibrary, onLibrary } from "../characters/library.js";
import { editParty } from "../characters/party.js";
import { chip, chipRow } from "../chips.js";
import { $, h, imageOf, redraw } from "../dom.js";
import { clearErrors, showError } from "../errors.js";
import { CLASSES } from "../examples.js";
import { takeSides } from "../fight/sides.js";
import { act, fight } from "../fight/store.js";
import { lookupSettings, onSettings } from "../settings.js";
import { onTheme, theme } from "../theme.js";
import { fates } from "./fates.js";
import { QUICK, SEED, firstToDrop, headline, share, takenForGranted } from "./outcome.js";
import { Side, tryAdding } from "./side.js";

const view = $("#forecast-view");
const [results, story, trouble] = [$("#forecast-results"), $("#forecast-story"), $("#forecast-trouble")];
const [THOROUGH, NARROWEST, WIDEST] = [10_000, 280, 2000];
let fights = QUICK;
let drawnWidth;
let starting = false;

const [party, foes] = ["#forecast-party", "#forecast-foes"].map((id) => new Side($(id), changed));
const isReady = () => party.members.length > 0 && foes.members.length > 0;
const width = () => Math.min(Math.max($("#forecast-hint").parentElement.clientWidth - 32, NARROWEST), WIDEST);

const play = coalesced(async ({ outdated }) => {
  if (view.hidden || !isReady()) return draw();
  drawnWidth = width();
  const sides = { party: party.asked, foes: foes.asked };
  const manner = { fights, seed: SEED, chart: theme(), width: drawnWidth, tell: story.open ? "typical" : undefined };
  const [{ value, reason }] = await Promise.allSettled([
    insist("forecast", { ...lookupSettings(), ...sides, ...manner }),
  ]);
  if (outdated()) return;
  draw(value);
  if (reason) showError(reason, trouble);
});

function update() {
  view.ariaBusy = "true";
  play();
}

function changed() {
  fights = QUICK;
  drawChips();
  update();
}

function difficulty({ grade, xp, budgets }) {
  const limits = Object.entries(budgets).map(([name, most]) => `${most.toLocaleString("en")} for ${name}`);
  return h(
    "p.muted",
    {},
    `By SRD 5.2 its difficulty is ${grade}: ${xp.toLocaleString("en")} XP, against ${limits.join(", ")}.`,
  );
}

function draw(found) {
  clearErrors(trouble.parentElement);
  view.ariaBusy = "false";
  results.hidden = !found;
  $("#forecast-hint").hidden = isReady();
  $("#forecast-start").disabled = !isReady();
  redraw($("#forecast-summary"), found && `The party wins ${share(found.win)}.`);
  if (!found) return;
  redraw(
    $("#forecast-headline"),
    headline(found),
    firstToDrop(found),
    found.difficulty && difficulty(found.difficulty),
  );
  redraw($("#forecast-chart"), imageOf(found.svg, "Chart of the party's hit points by round"));
  redraw($("#forecast-fates"), fates(found), takenForGranted(found));
  redraw($("pre", story), found.story?.lines.join("\n"));
  $("#forecast-played").textContent = `${found.fights.toLocaleString("en")} fights under ${found.rules}.`;
  $("#forecast-more").hidden = found.fights >= THOROUGH;
}

function drawChips() {
  const toggle = (member) => {
    const had = party.has(member.name);
    return chip(member.name, () => (had ? party.remove(had) : party.add(member)), { pressed: Boolean(had) });
  };
  const members = library.parties.filter(({ name }) => party.has(name)).flatMap((one) => one.members);
  const level = $("#forecast-level").value;
  const ready = (name) => chip(name, () => party.add({ name: `${name} ${level}`, count: 1 }));
  redraw(
    $("#forecast-chips"),
    chipRow(
      "Parties",
      library.parties.map(({ name }) => toggle({ name, count: 1, party: true })),
    ),
    chipRow(
      "Saved",
      library.characters.filter((name) => !members.includes(name)).map((name) => toggle({ name, count: 1 })),
    ),
    chipRow("Classes", CLASSES.map(ready)),
  );
  $("#forecast-save").hidden = !party.members.length || party.members.some((one) => one.party || one.statblock);
}

const together = ([first, ...also]) => ({ ...first, also });

/** The party joins first, so that the fight knows who is on its side. A refusal comes before any fight is made. */
async function start() {
  const [ours, theirs, field] = [party.joining, foes.joining, trouble];
  await tryAdding(together([...ours, ...theirs]));
  if (!(await act({ do: "new" }, { field, request: lookupSettings() })) || !(await act(together(ours), { field })))
    return;
  takeSides(fight.combatants);
  if (await act(together(theirs), { field })) location.hash = "#fight";
}

export function showForecast() {
  view.ariaBusy = "true";
  loadLibrary().catch((error) => showError(error, trouble));
}

$("#forecast-start").onclick = async () => {
  if (starting) return;
  starting = true;
  await start().catch((error) => showError(error, trouble));
  starting = false;
};
$("#forecast-more").onclick = () => {
  fights = THOROUGH;
  update();
};
$("#forecast-save").onclick = () =>
  editParty({ members: party.members.map(({ name, count }) => (count > 1 ? `${count} ${name}` : name)) });
$("#forecast-level").append(...Array.from({ length: 20 }, (_, at) => h("option", { selected: at === 4 }, at + 1)));
$("#forecast-level").onchange = drawChips;
story.addEventListener("toggle", () => story.open && update());
onLibrary(() => {
  for (const side of [party, foes]) side.draw();
  changed();
});
onSettings(() => view.hidden || showForecast());
onTheme(update);
new ResizeObserver(() => !results.hidden && Math.abs(width() - drawnWidth) > 40 && update()).observe(view);
