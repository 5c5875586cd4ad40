// What each chip does to the text of an attack. These only write notation: the server alone reads it.

const clausesOf = (text) =>
  text
    .split(",")
    .map((clause) => clause.trim())
    .filter(Boolean);
const isDamage = (clause) => /^d?\d/i.test(clause) && !/to hit$/i.test(clause);
const TYPE_AT_END = /\s+[a-z-]+$/i;

export const findClause = (text, pattern) => clausesOf(text).find((clause) => pattern.test(clause));

/** Takes out the clauses that match, or else adds `clause`. */
export function toggleClause(text, pattern, clause) {
  const others = clausesOf(text).filter((one) => !pattern.test(one));
  return (findClause(text, pattern) ? others : [...others, clause]).join(", ");
}

function editDamage(text, edit) {
  const clauses = clausesOf(text);
  const found = clauses.findIndex(isDamage);
  const place = found < 0 ? clauses.length : found;
  clauses[place] = edit(clauses[place] ?? "");
  return clauses.join(", ");
}

/** One more of the last die, or else a new term. After a type, that starts a new part. */
export const addDie = (text, sides) =>
  editDamage(text, (damage) => {
    const same = new RegExp(`(\\d+)(d${sides}(\\+\\d+)?)$`);
    if (same.test(damage)) return damage.replace(same, (_, count, rest) => `${Number(count) + 1}${rest}`);
    return [damage, `1d${sides}`].filter(Boolean).join(" + ");
  });

export const addOne = (text) =>
  editDamage(text, (damage) => {
    const type = damage.match(TYPE_AT_END)?.[0] ?? "";
    const amount = damage.slice(0, damage.length - type.length) || "0";
    const flat = /(?<=^|\+\s*)\d+$/;
    return (flat.test(amount) ? amount.replace(flat, (number) => Number(number) + 1) : `${amount}+1`) + type;
  });

/** Gives the last part this type, in place of any that it has. */
export const setType = (text, type) =>
  editDamage(text, (damage) => `${damage.replace(TYPE_AT_END, "") || "1d6"} ${type}`);
