"""Writes a Foundry item as a stat block would print it.

Its fields are what Foundry rolls, so they give the numbers. Its description gives what else happens, and when.
"""

import re
from collections.abc import Iterator, Mapping

from hitmath.model.areas import SHAPES
from hitmath.model.words import TYPES
from hitmath.text.printed.usage import AT_WILL, Usage
from hitmath.text.readers.block import Entry
from hitmath.text.readers.foundry_actors import FoundryActor
from hitmath.text.readers.foundry_documents import TAGS, Fields, magical_bonus, name_of, properties, system_of, type_of
from hitmath.text.readers.foundry_enrichers import Description, attack_roll, signed
from hitmath.text.readers.foundry_formulas import simplify
from hitmath.text.readers.foundry_rolls import Activity, FoundryRoll, activities, printed
from hitmath.text.readers.markup import paragraphs
from hitmath.text.readers.timing import of_heading
from hitmath.text.readers.usage_fields import foundry_usage
from hitmath.text.readers.values import dig, text_of

_SECTIONS = {"reaction": "reactions"} | dict.fromkeys(("action", "bonus", "legendary", "mythic"), "actions")
_SECRET = re.compile(r'<section[^<>]{0,80}class="secret"[^<>]{0,80}>((?:[^<]++|<(?!/?section))*+)(?:</section>)?')
_BONUS = re.compile(r"(?i)(?:(?<=attack:)|(?<=attack roll:)) ?[+-] ?\d{1,3}\b|[+-]\d{1,3}(?= to hit)")
_ATTACK = re.compile(r"(?i)\b(?:melee|ranged)(?: weapon| spell)? attack(?: roll)?:|[\d?] to hit\b")
_SIZELESS = re.compile(rf"(?i)(?<=\bin a )(?:\?-foot )?(?=(?:{'|'.join(SHAPES)})\b)")
_HIT = re.compile(r"\bHit: ?")
_ON_A_HIT = re.compile(r"(?i)\b(?:(?:if|when) (?:it|(?:the|this) (?:attack|weapon)) hits|on a (?:successful )?hit), ")
_SAVE = re.compile(r"(?i)saving throw|\bsaves?\b")
_DICE = r"\d{1,4}d\d{1,4}(?: ?[+-] ?\d{1,4}(?:d\d{1,4})?){0,5}"
_AMOUNT = re.compile(
    rf"(?i)(?<![\w(+-])(?:(?:\d{{1,4}} ?)?\( ?(?P<rolled>{_DICE}) ?\)|(?P<bare>{_DICE}|\d{{1,4}}))"
    rf"(?= (?:(?:non)?magical )?(?:(?P<type>{'|'.join(TYPES)})\b|damage))"
)


class Item:
    """`entry` is the item as printed, and `unused` what that leaves out."""

    def __init__(self, item: Fields, actor: FoundryActor, names: Mapping[str, str]) -> None:
        self.name, self.system, self.type, self.actor = name_of(item), system_of(item), type_of(item), actor
        self.document, stored = item, activities(item, actor)
        self.activities, self.idle = list(stored.values()), Activity({}, item, actor)
        self.attack = next((activity for activity in self.activities if activity.kind == "attack"), None)
        self.section = self._section()
        self.legendary = any(activity.text("activation.type") == "legendary" for activity in self.activities[:1])
        self.unused: list[Entry] = []
        self.assumed: list[str] = []
        self.description = Description(self._markup(), stored, self.idle, names)
        self.text, self.told = self.description.text, list(self.description.rolled)
        if self.section in ("actions", "reactions"):
            self._add_fields()
        if self.type != "spell":
            self.unused += self._left_out()

    def entry(self) -> Entry:
        uses = self.actor.text("resources.legres.max").lstrip("0") or text_of(dig(self.system, "uses.max"))
        name = f"{self.name} ({uses}/Day)" if self.name.lower() == "legendary resistance" and uses else self.name
        usage = self._usage()
        tags = frozenset(tag for key, tag in TAGS.items() if key in properties(self.system))
        usage = usage._replace(assumed=" ".join([usage.assumed, *self.assumed]).strip())
        first = next(iter(self.activities), self.idle)
        activation = dig(first.fields, "activation") or dig(self.system, "activation")
        cost = text_of(dig(activation, "value") or dig(activation, "cost"))
        timing = of_heading(text_of(dig(activation, "type")))
        return Entry(name, self.text, tags, usage, timing, int(cost) if re.fullmatch("[1-9]", cost) else 1)

    def _section(self) -> str:
        """The field of a block that it belongs in."""
        name, main = self.name.lower(), self._main() or next(iter(self.activities), self.idle)
        if self.type not in ("weapon", "feat") and (self.type == "spell" or not main.damage()):
            return "unused"
        if self.type == "weapon" or name.startswith("multiattack"):
            return "actions"
        if "trait" in properties(self.system) or name.startswith(("regenerat", "legendary resist")):
            return "traits"
        activations = [activity.text("activation.type") for activity in (*self.activities[:1], main)]
        return next(filter(None, map(_SECTIONS.get, activations)), "actions" if self.attack else "traits")

    def _main(self) -> Activity | None:
        return self.attack or next(filter(Activity.damage, self.activities), None)

    def _usage(self) -> Usage:
        usage = foundry_usage(self.system)
        return foundry_usage((self._main() or self.idle).fields) if usage == AT_WILL else usage

    def _markup(self) -> str:
        """Older packs keep the rules in a secret section, beside a summary for the players."""
        markup = "" if self.type == "spell" else text_of(dig(self.system, "description.value"))
        markup = _SECRET.sub(lambda secret: "" if "Foundry Note" in secret[1] else secret[0], markup)
        secret, rest = " ".join(_SECRET.findall(markup)), paragraphs(_SECRET.sub("", markup))
        if not paragraphs(secret).strip() or re.search(r"\d|\[\[/", rest) or "[[/" in _SECRET.sub("", markup):
            return markup
        if rest:
            self.unused.append(Entry(self.name, rest))
        return secret

    def _add_fields(self) -> None:
        main = self._main()
        if main and main.kind == "attack":
            self._add_attack(main)
        elif main and main not in self.told:
            self._add_damage(main)
        if main and (size := main.text("target.template.size")).isdecimal():
            self.text = _SIZELESS.sub(f"{size}-foot ", self.text, count=1)
        for activity in self.activities:
            if activity.kind == "save" and "/save" not in self.description.commands:
                self._correct_dc(activity)
            rides = activity.kind == "save" and not activity.text("target.template.type")
            if self.attack and rides and activity.damage() and not self._is_told(activity):
                self._add_rider(activity)
        if self.attack and _ATTACK.search(self.text):
            self._add_criticals(self.attack)

    def _add_rider(self, save: Activity) -> None:
        """A save with damage of its own, on an item that has an attack, follows the hit."""
        start = _SAVE.search(self.text)
        if not (start and self._closest(save.damage()[0], start.end())):
            self.text = f"{self.text.rstrip('. ')}. {self._wording(save)}"
        elif self._damaging_saves() == [save] and not set(self.told) - {self.attack}:
            self._correct_damage(save, start.end())

    def _add_attack(self, attack: Activity) -> None:
        rolls, stated = attack.damage(), _ATTACK.search(self.text)
        hit = _HIT.search(self.text)
        if rolls and attack not in self.told and self._only_behind_save(rolls[0]):
            self.told.append(attack)
            if not stated:
                self.assumed.append("Its description has a save and no attack roll, and is followed.")
                return
        elif dig(attack.fields, "implied") and not stated:
            self.assumed.append("Foundry has no attack roll for this weapon, and it is taken to make the usual one.")
        if stated and "/attack" not in self.description.commands and (bonus := _BONUS.search(self.text)):
            self._correct(bonus, f" {signed(attack.to_hit())}")
        if hit and (attack in self.told or "/damage" in self.description.commands) and self._opens(hit):
            self.told.append(attack)
        elif hit and self._opens(hit) and rolls:
            self._correct_damage(attack, hit.end())
        elif rolls and attack not in self.told:
            self._insert_damage(attack, stated.end() if stated else 0)
        if not stated:
            opening = "" if _HIT.search(self.text) or not _AMOUNT.match(self.text) else "Hit: "
            self.text = f"{attack_roll(attack, attack.to_hit())}. {opening}{self.text}"
        if (both := attack.damage("twoHanded")) != rolls and not re.search("two hands|two-handed", self.text):
            self.assumed.append(f"It is used in one hand. In two it deals {printed(both)}.")

    def _only_behind_save(self, roll: FoundryRoll) -> bool:
        """Before version 4, a save's damage had to be kept as the attack's."""
        amount, save = self._find(roll, exactly=True), _SAVE.search(self.text)
        return bool(amount and save and save.start() < amount.start()) and not self._damaging_saves()

    def _damaging_saves(self) -> list[Activity]:
        return [one for one in self.activities if one.kind == "save" and one.damage() and not self._is_copy(one)]

    def _is_copy(self, save: Activity) -> bool:
        """Foundry's migration to version 4 gave an attack's save a copy of the attack's damage."""
        migrated = self.attack and save.kind == "save" and save.text("_id").startswith("dnd5eactivity")
        own = set(map(_dice, self.attack.damage())) if migrated and self.attack else set()
        return own.issuperset(map(_dice, save.damage()))

    def _correct_save_damage(self, roll: FoundryRoll) -> bool:
        """Whether the description prints damage of this type after a save. If so, the roll takes its place."""
        if (save := _SAVE.search(self.text)) and (amount := self._closest(roll, save.end())):
            self._correct(amount, roll.formula)
            return True
        return False

    def _opens(self, hit: re.Match[str]) -> bool:
        """Whether an amount of damage follows `Hit:`, before any save."""
        amount = _AMOUNT.search(self.text, hit.end())
        return self.text[hit.end() :].startswith("?") or bool(
            amount and not _SAVE.search(self.text, hit.end(), amount.start())
        )

    def _insert_damage(self, attack: Activity, start: int) -> None:
        """Damage that the description also prints is dealt once: behind its save if it has one, else on the hit."""
        first, *rest = attack.damage()
        rolls = [first, *(roll for roll in rest if not self._correct_save_damage(roll))]
        for roll in [] if _SAVE.search(self.text) else rolls:
            if amount := self._find(roll, exactly=True):
                self.text = f"{self.text[: amount.start()]}that{self.text[amount.end() :]}"
        if hit := _HIT.search(self.text):
            before, after = self.text[: hit.start()], self.text[hit.end() :]
        else:
            end = re.compile(r"\.(?= [A-Z]|\n|$)|$").search(self.text, start) if start else None
            before, after = (f"{self.text[: end.start()]}. ", self.text[end.end() :]) if end else ("", self.text)
        self.text = f"{before}Hit: {printed(rolls)}. {_ON_A_HIT.sub('', after)}".strip()
        self.told.append(attack)

    def _add_damage(self, activity: Activity) -> None:
        """For a save, or for damage that needs no roll."""
        rolls = activity.damage()
        if not _AMOUNT.search(self.text) and "/damage" not in self.description.commands:
            if activity.kind == "save" or not self.text:
                self.text = f"{self._wording(activity)} {self.text}".strip()
        elif activity.kind == "save" and not _SAVE.search(self.text):
            self.unused.append(Entry(self.name, self.text))
            self.text = self._wording(activity)
        elif activity.kind == "save" and "/damage" not in self.description.commands and self._find(rolls[0]):
            self._correct_damage(activity, 0)

    def _correct_damage(self, activity: Activity, start: int) -> None:
        """Each roll takes the place of the next printed amount of its type, or is added to the first."""
        first, *rest = activity.damage()
        amount = _AMOUNT.search(self.text, start) if activity.kind == "attack" else self._closest(first, start)
        if amount is None:
            return
        if first.types and amount["type"] and amount["type"].lower() not in first.types:
            self.assumed.append(f"Its description has {amount['type']} damage where Foundry rolls {first}.")
        start = self._correct(amount, first.formula)
        added = []
        for roll in rest:
            if amount := self._closest(roll, start):
                self._correct(amount, roll.formula)
            else:
                added.append(roll)
        if added and (end := re.compile(r"damage|$").search(self.text, start)):
            self.text = f"{self.text[: end.end()]} plus {printed(added)}{self.text[end.end() :]}"
        self.told.append(activity)

    def _correct_dc(self, save: Activity) -> None:
        if sum(other.kind == "save" for other in self.activities) == 1 and save.dc() and save.save_abilities():
            name = re.escape(save.save_abilities()[0])
            found = list(re.finditer(rf"(?<=DC )\d+(?= {name} sav)|(?<={name} Saving Throw: DC )\d+", self.text))
            if len({dc[0] for dc in found}) == 1:
                for dc in reversed(found):
                    self._correct(dc, str(save.dc()))

    def _correct(self, found: re.Match[str], value: str) -> int:
        """Puts Foundry's number in place of a printed one that differs, and returns where it ends."""
        old = _formula(found) if found.re is _AMOUNT else found[0]
        if old.replace(" ", "") == value.replace(" ", ""):
            return found.end()
        if "?" in value:
            self.assumed.append(f"Foundry's formula cannot be worked out, so the description's {old.strip()} is used.")
            return found.end()
        self.assumed.append(f"Its description has {old.strip()} where Foundry rolls {value.strip()}, which is used.")
        self.text = self.text[: found.start()] + value + self.text[found.end() :]
        return found.start() + len(value)

    def _add_criticals(self, attack: Activity) -> None:
        clauses = [] if (threshold := attack.critical_threshold()) == 20 else [f"crit {threshold}"]
        for roll in attack.critical_damage():
            if "?" in roll.formula or len(roll.types) > 1:
                self.unused.append(Entry(self.name, f"A critical hit deals an extra {roll} damage."))
            elif not ("critical" in self.text.lower() and self._find(roll, exactly=True)):
                clauses.append(f"on crit {str(roll).replace(' + ', '+').replace(' - ', '-')}")
        if clauses:
            self.text = f"{self.text.rstrip('. ')}. {', '.join(clauses)}"

    def _find(self, roll: FoundryRoll, start: int = 0, exactly: bool = False) -> re.Match[str] | None:
        """A printed amount of the roll's type."""
        for amount in _AMOUNT.finditer(self.text, start):
            same_type = not (amount["type"] and roll.types) or amount["type"].lower() in roll.types
            if same_type and (not exactly or _formula(amount) == roll.formula):
                return amount
        return None

    def _closest(self, roll: FoundryRoll, start: int) -> re.Match[str] | None:
        return self._find(roll, start, exactly=True) or self._find(roll, start)

    def _is_told(self, activity: Activity) -> bool:
        rolls = activity.damage()
        return activity in self.told or self._is_copy(activity) or all(self._find(one, exactly=True) for one in rolls)

    def _wording(self, activity: Activity) -> str:
        self.told.append(activity)
        damage, outcome = printed(activity.damage()), activity.text("damage.onSave")
        if activity.kind == "attack":
            return f"{attack_roll(activity, activity.to_hit())}. Hit: {damage}."
        if activity.kind != "save" or outcome == "full":
            return f"The target takes {damage}."
        save = f"DC {activity.dc() or '?'} {' or '.join(activity.save_abilities()) or '?'} saving throw"
        if not activity.damage():
            return f"The target must make a {save}."
        if not outcome and "activities" not in self.system:
            self.assumed.append("The file does not say what a successful save does. It is taken to halve the damage.")
        half = "" if dig(activity.fields, "damage.onSave") == "none" else ", or half as much damage on a successful one"
        return f"{_area(activity)} must make a {save}, taking {damage} on a failed save{half}."

    def _left_out(self) -> Iterator[Entry]:
        for activity in self.activities:
            unsaid = activity.kind == "save" and not _SAVE.search(self.text)
            if not self._is_told(activity) or (unsaid and activity.dc()):
                name = f"{self.name}: {activity.text('name')}" if activity.text("name") else self.name
                yield Entry(name, self._wording(activity))
        if not self._main() and (base := Activity({"type": "attack"}, self.document, self.actor).damage()):
            yield Entry(self.name, f"No activity rolls its {printed(base)}.")
        other = text_of(self.system.get("formula"))
        if other and not self._find(FoundryRoll(simplify(other, self.idle.data) or "?", ()), exactly=True):
            yield Entry(self.name, f"Its other formula is {other}.")
        if self.type == "consumable" and (bonus := magical_bonus(self.system)):
            yield Entry(self.name, f"As ammunition it adds {bonus} to hit and {bonus} damage.")


def _area(activity: Activity) -> str:
    """Who makes its save."""
    shape, size = activity.text("target.template.type"), activity.text("target.template.size")
    return f"Each creature in a {size}-foot {shape}" if shape in SHAPES and size.isdecimal() else "The target"


def _formula(amount: re.Match[str]) -> str:
    return simplify(amount["rolled"] or amount["bare"], {}) or ""


def _dice(roll: FoundryRoll) -> tuple[str, tuple[str, ...]]:
    return roll.formula.partition(" ")[0], roll.types
