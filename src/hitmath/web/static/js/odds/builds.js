// The cards in which builds are typed, side by side.

import { $, button, h } from "../dom.js";

const list = $("#builds");

export function addBuild({ name, attack }) {
  const card = h(
    "div.card.build",
    {},
    h(
      "div.row",
      {},
      h("input.name", { value: name, ariaLabel: "Name of the build", placeholder: "Name" }),
      button("quiet", { ariaLabel: "Remove this build", onclick: () => remove(card) }, "×"),
    ),
    h(
      "div.field",
      {},
      h("textarea.notation", {
        value: attack,
        ariaLabel: "Attacks of the build",
        placeholder: "2x +7 to hit, 2d6+4 slashing\nA party takes a line each.",
      }),
    ),
    h("div.figures"),
  );
  list.append(card);
  return card;
}

function remove(card) {
  card.remove();
  $("#build-add").focus();
  list.dispatchEvent(new Event("input", { bubbles: true }));
}

export function setBuilds(builds) {
  list.replaceChildren();
  builds.forEach(addBuild);
}

/** The builds that have an attack. Each has a name of its own, and the color of its place in the chart. */
export function readBuilds() {
  const builds = [];
  for (const card of list.children) {
    const field = $("textarea", card);
    const turns = field.value.split("\n").filter((turn) => turn.trim());
    let name = $(".name", card).value.trim() || `Build ${builds.length + 1}`;
    // An object would move a name that is a whole number to the front, and the chart's colors with it.
    if (/^\d+$/.test(name)) name = `Build ${name}`;
    while (builds.some((other) => other.name === name)) name += "′";
    card.dataset.color = turns.length ? builds.length % 7 : "";
    if (turns.length) builds.push({ name, attack: field.value, turns, field, figures: $(".figures", card) });
    else $(".figures", card).replaceChildren();
  }
  return builds;
}
