// The Fight view: its toolbar, and keeping up with changes made elsewhere.

import { loadLibrary } from "../characters/library.js";
import { $, h, redraw } from "../dom.js";
import { showError } from "../errors.js";
import "./adding.js";
import "./chances.js";
import "./composer.js";
import { resetDraft } from "./draft.js";
import "./ending.js";
import { rollInitiative, withoutInitiative } from "./initiative.js";
import "./keys.js";
import "./log.js";
import "./menu.js";
import "./prompts.js";
import { pickAll } from "./roster.js";
import "./sheet.js";
import { act, fight, onFight, refresh } from "./store.js";
import "./taps.js";
import "./turn.js";

const view = $("#fight-view");
const POLL_MS = 1000;
let shownFight;

export function showFight() {
  refresh();
  loadLibrary().catch((error) => showError(error, $("#add textarea")));
}

async function poll() {
  if (!view.hidden && !document.hidden) await refresh();
  setTimeout(poll, POLL_MS);
}

const needsInitiative = () => withoutInitiative().length > 0;

onFight(() => {
  const empty = !fight.combatants.length;
  redraw($("#menu-open"), h("b", {}, fight.fight ?? "No fight yet"), h("small", {}, fight.rules));
  redraw($("#clock"), fight.round > 0 && [`Round ${fight.round}`, fight.turn && h("b", {}, fight.turn)]);
  $("#next").textContent = needsInitiative() ? "Roll initiative" : "Next turn";
  $("#next").disabled = $("#composer").hidden = $("#apply-bar").hidden = empty;
  $("#welcome").hidden = !empty;
  $("#undo").disabled = $("#undo-near").disabled = !fight.can_undo;
  $("#redo").disabled = !fight.can_redo;
  if (fight.fight !== shownFight) resetDraft();
  shownFight = fight.fight;
});
$("#next").onclick = () => (needsInitiative() ? rollInitiative() : act({ do: "next" }));
$("#undo").onclick = $("#undo-near").onclick = () => act({ do: "undo" }, { repeats: true });
$("#redo").onclick = () => act({ do: "redo" }, { repeats: true });
$("#pick-all").onclick = pickAll;
setTimeout(poll, POLL_MS);
