// The chances of the fight as it stands. They are worked out only while their card is open.

import { coalesced, insist } from "../api.js";
import { chip } from "../chips.js";
import { $, h, redraw } from "../dom.js";
import { QUICK, SEED, firstToDrop, headline, takenForGranted } from "../forecast/outcome.js";
import { isOfParty, onSides, takeSides } from "./sides.js";
import { fight, onFight } from "./store.js";

const card = $("#chances");
const figures = $(".answer", card);
let shownRevision;

const play = coalesced(async ({ outdated }) => {
  const party = fight.combatants.filter(isOfParty).map(({ name }) => name);
  const request = { fight: fight.fight, party, fights: QUICK, seed: SEED };
  const shown = party.length
    ? await insist("forecast", request).then(
        (found) => [headline(found), firstToDrop(found, 3), takenForGranted(found)],
        (error) => h("p.muted", {}, error.message),
      )
    : h("p.muted", {}, "Say who is of the party.");
  if (outdated()) return;
  redraw(figures, shown);
  card.ariaBusy = "false";
});

function update() {
  card.hidden = fight.combatants.length < 2;
  if (!card.open || card.hidden) return;
  const side = (one) => chip(one.name, () => takeSides([one], !isOfParty(one)), { pressed: isOfParty(one) });
  redraw($(".chips", card), fight.combatants.map(side));
  card.ariaBusy = "true";
  play();
}

card.addEventListener("toggle", update);
onSides(update);
onFight(() => {
  if (fight.revision !== shownRevision) update();
  shownRevision = fight.revision;
});
