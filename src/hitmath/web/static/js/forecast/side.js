// One side of a forecast: who is on it, and how many of each.

import { Refusal, ask, newSeed } from "../api.js";
import { isSame, library } from "../characters/library.js";
import { completeNames } from "../completion.js";
import { $, button, h, numberIn, onSubmit, redraw } from "../dom.js";
import { clearErrors, showError } from "../errors.js";
import { rating } from "../format.js";
import { thisTab } from "../memory.js";
import { lookupSettings } from "../settings.js";
import { COUNT, counting, keepPastedNames } from "../sheets.js";
import { isPasted } from "../target.js";

/** A member has a `name` and a `count`, and may be a saved `party` or come from a `statblock`. */
export class Side {
  constructor(form, onChange) {
    const kept = thisTab.read(form.id) ?? {};
    Object.assign(this, { form, onChange, field: form.elements.member, members: kept.members ?? [] });
    this.field.value = kept.text ?? "";
    completeNames(this.field, lookupSettings, {
      lead: COUNT,
      kinds: ["party", "class"],
      onPick: () => this.addWritten(),
    });
    keepPastedNames(this.field);
    onSubmit(form, () => this.addWritten());
    this.field.addEventListener("input", () => {
      clearErrors(form);
      this.keep();
    });
    this.draw();
  }

  /** For a forecast. */
  get asked() {
    return this.members.map(({ party, name, statblock, count }) => (party ? name : { name, statblock, count }));
  }

  /** For a fight. */
  get joining() {
    return this.members.map(({ name, statblock, count }) => ({
      do: "add",
      creature: statblock ? { statblock } : name,
      count,
    }));
  }

  has(name) {
    return this.members.find((member) => isSame(member.name, name));
  }

  keep() {
    thisTab.write(this.form.id, { members: this.members, text: this.field.value });
  }

  set(members) {
    this.members = members;
    this.keep();
    this.draw();
    this.onChange();
  }

  remove(member) {
    this.set(this.members.filter((other) => other !== member));
  }

  add(member) {
    const had = this.has(member.name);
    const count = had && !member.party ? had.count + member.count : member.count;
    this.set(
      had ? this.members.map((other) => (other === had ? { ...member, count } : other)) : [...this.members, member],
    );
  }

  async addWritten() {
    const written = this.field.value;
    if (!written.trim() || this.reading) return this.field.focus();
    this.reading = true;
    const member = await lookUp(written).catch((error) => showError(error, this.field));
    this.reading = false;
    if (!member) return;
    if (this.field.value === written) this.field.value = "";
    this.add(member);
  }

  /** The rows stay while a count changes, so that one can be typed or tapped on without a break. */
  row(member) {
    const { name, about, party } = member;
    const box = h("input.short", { type: "number", min: 1, value: member.count, ariaLabel: `How many of ${name}` });
    const recount = (count) => {
      member.count = count;
      this.keep();
      this.onChange();
    };
    const step = (by, sign, word) => {
      const onclick = () => recount((box.valueAsNumber = Math.max((box.valueAsNumber || 0) + by, 1)));
      const element = button("step-by", { onclick, ariaLabel: `${word} ${name}` }, sign);
      element.dataset.repeats = "";
      return element;
    };
    box.oninput = () => box.value !== "0" && numberIn(box) !== undefined && recount(numberIn(box));
    box.onchange = () => (box.value === "0" ? this.remove(member) : (box.value ||= member.count));
    const members = party && library.parties.find((one) => isSame(one.name, name))?.members.join(", ");
    return h(
      "li",
      {},
      h("p", {}, h("b", {}, name), " ", h("small", {}, members || about)),
      !party && h("div.stepper", {}, step(-1, "−", "Fewer"), box, step(1, "+", "More")),
      button("quiet", { onclick: () => this.remove(member), ariaLabel: `Remove ${name}` }, "×"),
    );
  }

  draw() {
    redraw(
      $("ul.members", this.form),
      this.members.map((member) => this.row(member)),
    );
  }
}

/** Tries an `add` in a fight that is never saved. */
export const tryAdding = (action) =>
  ask("fight", { ...lookupSettings(), fight: `trial ${newSeed()}`, action, preview: true });

async function lookUp(written) {
  const { count, text } = await counting(written, lookupSettings());
  const party = library.parties.find(({ name }) => isSame(name, text));
  if (party && count !== 1) throw new Refusal({ message: `${party.name} is a party, which joins once.` });
  if (party) return { name: party.name, count, party: true };
  const statblock = isPasted(text) ? text : undefined;
  const { result } = await tryAdding({ do: "add", creature: statblock ? { statblock } : text, count });
  const { name, cr } = result.action.sheet;
  // What was typed may say more than the creature's name does, such as its bestiary.
  const isPlain = statblock || !/[(=]/.test(text);
  return { name: isPlain ? name : text, count, statblock, about: cr === undefined ? "" : `CR ${rating(cr)}` };
}
