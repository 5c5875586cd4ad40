// The form in which damage, healing or a defense is typed, previewed on its targets, and applied.

import { coalesced, untilAnswered } from "../api.js";
import { chip } from "../chips.js";
import { $, onSubmit, options, redraw, showMode } from "../dom.js";
import { clearErrors, showError } from "../errors.js";
import { ATTACKS } from "../examples.js";
import { counted, sum } from "../format.js";
import { thisTab } from "../memory.js";
import { drawActor, ownAttacks } from "./actor.js";
import { draft, dropTargets, onDraft, pick, resetDraft } from "./draft.js";
import { MODES, clearRulings, compose, fields, picked, takesTotal, written } from "./fields.js";
import { drawRoster } from "./roster.js";
import { act, actor, fight, isCharacter, onFight, preview } from "./store.js";

const form = $("#composer");
const RECENT = 4;

/** What was typed in each mode, and the attacks last applied. It outlasts a reload. */
const kept = { mode: "hit", typed: {}, recent: [], ...thisTab.read("composer") };
let applying = false;
let shownActor;

function keep() {
  kept.mode = fields.mode.value;
  kept.typed[kept.mode] = fields.text.value;
  thisTab.write("composer", kept);
}

const rehearse = coalesced(async ({ outdated }) => {
  const rehearsal = async () => {
    const { reading, action } = await compose();
    draft.reading = reading;
    return action && preview(action);
  };
  const [{ value, reason }] = await Promise.allSettled([untilAnswered(rehearsal)]);
  if (outdated() || applying) return;
  draft.preview = value;
  clearErrors(form);
  if (reason) showError(reason, fields.text, fields);
  draw();
});

async function apply() {
  if (!written()) return fields.text.focus();
  if (!picked().length) return $("#roster input")?.focus();
  if (applying) return;
  applying = true;
  draw();
  const [text, isOwn] = [written(), ownAttacks().includes(written())];
  const { action } = await compose().catch((error) => showError(error, fields.text, fields) ?? {});
  const landed = action && (await act(action));
  applying = draft.armed = false;
  if (!landed) return update();
  if (action.attack && !isOwn) kept.recent = [...new Set([text, ...kept.recent])].slice(0, RECENT);
  if ((isOwn || action.do === "defend") && text === written()) fields.text.value = "";
  if (form.contains(document.activeElement)) document.activeElement.blur(); // So that U undoes it.
  keep();
  clearRulings();
  resetDraft();
}

/** What was said of the last attack does not hold for another. */
function useAttack(attack, reading = null, isQuick = false) {
  if (draft.reading?.aim === "self") draft.picked.clear();
  if (fields.mode.value !== "hit" || ![attack, ""].includes(written())) clearRulings();
  fields.mode.value = "hit";
  fields.text.value = attack;
  Object.assign(draft, { reading, armed: isQuick && !picked().length && !fields.split.checked });
  keep();
  update();
}

/** A monster's action on one target needs no second look. A player's does, since the player rolls. */
function useOption({ attack, reading }, owner) {
  const isPlain = reading.targets === 1 && reading.aim !== "self" && !reading.barred;
  useAttack(attack, reading, isPlain && !isCharacter(owner));
  $("#actor [aria-label=Target]")?.scrollIntoView({ block: "nearest" });
  if (reading.aim !== "self") return;
  dropTargets();
  pick([owner.id], true);
}

function suggestions() {
  const unnamed = kept.recent.filter((text) => !Object.values(ATTACKS).includes(text));
  const offers = [...unnamed.map((text) => [text, text]), ...Object.entries(ATTACKS)];
  return offers.map(([name, text]) => chip(name, () => useAttack(text), { title: text }));
}

function summary({ text, events, hits }) {
  const damage = sum(hits.map(({ hit }) => hit.total));
  if (hits.length > 1 && damage) return `${damage} damage to ${counted(hits.length, "target")}`;
  return [hits.length ? hits.map(({ name, line }) => `${name}: ${line}`) : text, events].flat().join(" ");
}

function status() {
  const [planned, done, count] = [draft.preview?.result, fight.result, picked().length];
  if (planned) return summary(planned);
  if (count) return written() ? counted(count, "target") : `${counted(count, "target")}. Say what happens.`;
  if (draft.armed) return "Pick the target. It is rolled and lands at once.";
  if (done) return done.action?.do === "next" ? done.text : summary(done); // A turn's events have their own card.
  return draft.reading?.save ? "Pick the targets, and tick those that saved." : "Pick the targets.";
}

/** A ruling is on offer only where the attack has a place for it. */
function showRulings(hitting) {
  const { roll = true, outcome = true, save, attacks = 1, barred } = draft.reading ?? {};
  const by = actor() && !ownAttacks().includes(written());
  $("#by-whom").textContent = `By ${actor()?.name}`;
  const offered = {
    by,
    damage: attacks === 1,
    d20: roll,
    total: takesTotal({ outcome, attacks }),
    outcome,
    rollSaves: save && !draft.armed,
    split: attacks > 1,
    force: barred,
  };
  for (const [name, isOffered] of Object.entries(offered)) {
    fields[name].closest("[data-modes]").hidden = !(hitting && isOffered);
  }
}

function draw() {
  const mode = fields.mode.value;
  showMode(form, mode);
  showRulings(mode === "hit");
  Object.assign(fields.text, { ariaLabel: MODES[mode].label, placeholder: MODES[mode].example });
  redraw($("#suggestions"), mode === "hit" && suggestions());
  drawActor(mode === "hit" && written(), useOption);
  drawRoster(mode === "hit");
  $("#fight-status").textContent = status();
  $("#apply-bar").classList.toggle("picking", picked().length > 0 || draft.armed);
  $("#pick-all").textContent = picked().length ? "Pick none" : "Pick all";
  $("#apply").disabled = applying || !written() || !picked().length;
}

function update() {
  if (draft.armed && picked().length > 1) draft.armed = false;
  if (draft.armed && picked().length && !applying) return apply();
  draw();
  if (!applying) rehearse();
}

form.addEventListener("input", ({ target }) => {
  if (target.name === "mode") {
    fields.text.value = kept.typed[target.value] ?? "";
    clearRulings();
  }
  if (["mode", "text", "split"].includes(target.name)) draft.armed = false;
  keep();
  update();
});
onSubmit(form, apply);
onDraft(update);
onFight(() => {
  const [caster, names] = [fields.caster.value, fight.combatants.map(({ name }) => name)];
  redraw(fields.caster, options(names, "nobody"));
  fields.caster.value = names.includes(caster) ? caster : "";
  if (shownActor?.id !== actor()?.id) {
    fields.by.checked = false;
    if (shownActor && written().startsWith(`${shownActor.name}: `)) useAttack("");
  }
  shownActor = actor();
  clearErrors($("#apply-bar"));
  draft.preview = null;
  update();
});
fields.mode.value = kept.mode;
fields.text.value = kept.typed[kept.mode] ?? "";
