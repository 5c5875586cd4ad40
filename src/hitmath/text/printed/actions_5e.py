"""Fifth edition actions, in the 2014 and the 2024 wording."""

import re

from hitmath import limits
from hitmath.errors import HitmathError, LimitError
from hitmath.model.defense import Defense
from hitmath.model.effect import Effect
from hitmath.model.words import PHYSICAL, Vocabulary
from hitmath.text.printed.prose import effects, lasting, leftovers
from hitmath.text.printed.prose.amounts import PrintedAmount, find_amounts
from hitmath.text.printed.prose.passage import LATER, TARGET, Passage
from hitmath.text.printed.prose.saves import AGAINST, ANY_HALF, FAILURE, Stake, Throw, find_stake, find_throws
from hitmath.text.printed.targets import states_needed
from hitmath.text.printed.wording import assumed, pattern, unread

_KIND = (
    r"(?P<reach>melee|ranged)(?P<either>~or~(?:ranged|melee))?~(?:(?P<means>weapon|spell)~)?(?:attack(?:~roll)?|damage)"
)
_ATTACK = pattern(rf"""
    (?: \b{_KIND} [:.]?~? | (?<![\w+(-])(?<!or~)(?=[-+]~?\d{{1,9}}~to~hit\b[^:]{{0,150}}\bhit:) )
    (?P<bonus> [-+]~?\d{{1,9}} | \d{{1,9}}(?=~to~hit) ) \b (?!~?[-+]) (?:~to~hit)?""")
_PRINTED = pattern(rf"""
    \b{_KIND}: | \bhit: | \bsaving~throw | \ba~(?:successful~)?dc~\d | \(dc~\d
    | \b(?:takes?|taking|deals?)~(?:an~extra~)?\d | \d~\(\d{{0,9}}d\d[^()]{{0,20}}\)~\w+~damage""")
_NOTATION = pattern(r"(?:dc~\d|[-+]?\d+(?!\d|~?\())(?!.*\b(?:tak(?:es?|ing)|hit:))")
_HIT = pattern(r"[^:]{0,250}?\bhit:~?")
_WHOLE_AIM = pattern(r"~(?:reach|range)~[^.:]{1,200}\.~")
_VERB = pattern(r"\b(?:takes?|must|if|hit|is)\b")
_TAKES = pattern(
    rf"(?:\b(?:{TARGET}|and)~(?:also~)?(?:takes?|suffers?)~(?:an?~(?:extra|additional)~|another~)?|\bplus~|\+~)$"
)
_DEALS = pattern(r"(?:\b(?:takes?|taking|suffers?|deals?|dealing|causes?|causing|inflicts?|inflicting)~|:~|^)$")
_OUTCOME = pattern(rf"""
    (?P<miss> miss:~ | (?:on~a~miss|if~the~attack~misses)~{TARGET}~(?:still~)?takes~ )
    | (?P<crit> (?:on~a~critical~hit | if~[\w~]{{1,30}}(?:scores|is)~a~critical~hit)
                ~(?:{TARGET}|the~attack)~(?:takes|deals)~an~(?:extra|additional)~ )""")
_CRITICAL_RANGE = pattern(r"\bcritical~hit~on~a~(?:d20~)?(?:roll~of~)?(1\d)\b")
_ANY_SAVE = pattern(r"\bsaving~throw|\bsaves?\b|(?<!escape~)\bdc~\d")
_HURTS = pattern(r"[\d?]\)?~(?:\w+~){0,3}damage | damage~equal | half~(?:\w+~){0,3}damage | hit:~[\d?(]")
_LOWERED = pattern(r"(?:hit~points?|hp)~max\w*~(?:\w+~){0,2}by~(?:an~amount|the|that|half)")
_OR = pattern(rf"{AGAINST}(?:~or~|\.~{FAILURE}~)")
_WHILE_SO = pattern(r"""
    ~(?:if|when|while)~(?: (?P<enlarged>enlarged)
        | (?P<charging>the~[\w~]{1,30}~moved~\d+\+~feet~straight~toward~the~target~immediately~before~the~hit)
        | (?P<bloodied> the~swarm(?:~of(?:~\w+){1,3})?
            ~(?:is~bloodied|has~half~(?:of~)?its~(?:hit~points|hp)~or~(?:fewer|less)) ) )
    (?=[.;]|$|~plus~|~and~)""")
_MAGICAL = pattern(r"\b(?:this|the)~(?:attack|weapon|damage)~is~magical|\bthis~is~a~magic(?:al)?~(?:weapon~)?attack")


def translate(text: str, words: Vocabulary) -> list[str]:
    """The action's one attack, or none if the text is not such an action."""
    passage = Passage(text)
    attacks = list(_ATTACK.finditer(passage.text))
    if not attacks and (not _PRINTED.search(passage.text) or _NOTATION.match(passage.text)):
        return []
    action = _Action(Passage(passage.text[: attacks[1].start()]) if attacks[1:] else passage, words)
    if attacks:
        action.read_attack(attacks[0])
    elif re.search(r"attack(?: roll)?:|to hit\b", passage.text):
        raise HitmathError("This attack has no bonus that can be read. It should look like this: +7 to hit.")
    else:
        action.read_without_attack()
    if attacks[1:]:
        action.notes.append(unread("The text holds more than one attack, and only the first is read"))
    if needs := states_needed(text):
        action.clauses.append(f"needs {' or '.join(needs)}")
    return [action.written()]


class _Action:
    """Places each amount and each save of one action in a clause, or in a note."""

    def __init__(self, passage: Passage, words: Vocabulary) -> None:
        self.passage, self.words = passage, words
        self.amounts, self.throws = find_amounts(passage, words), find_throws(passage)
        if sum(len(amount.rolls) for amount in self.amounts) + len(self.throws) > limits.PARTS:
            raise LimitError(f"This action has too many amounts and saves. The limit is {limits.PARTS}.")
        self.stakes = {amount: find_stake(passage, amount, self.amounts, self.throws) for amount in self.amounts}
        self.opening: list[str] = []
        self.main = PrintedAmount(())
        self.clauses: list[str] = []
        self.notes: list[Defense] = []
        self.used: list[PrintedAmount] = []
        self.alternatives: list[tuple[PrintedAmount, str]] = []
        self.brought: list[Effect] = []
        self.ongoing = lasting.ongoing(passage, self.amounts)

    def read_attack(self, attack: re.Match[str]) -> None:
        bonus = attack["bonus"].replace(" ", "")
        self.opening.append(f"+{bonus} to hit" if bonus.isdigit() else f"{bonus} to hit")
        found = _HIT.match(self.passage.text, attack.end())
        hit = found.end() if found else attack.end()
        for amount in [amount for amount in self.amounts if amount.start >= hit]:
            if not self.used and self.opens_hit(amount, hit):
                hit = amount.start
                self.read_first(amount)
            else:
                self.read_further(amount, hit)
        self.read_effects(hit)
        self.read_burning(hit)
        self.read_drain(hit)
        self.read_tags(attack)
        self.notes += effects.left_out(self.passage, hit, self.brought)

    def opens_hit(self, amount: PrintedAmount, hit: int) -> bool:
        """Some sources leave out `Hit:`, and then only the reach and the target stand before the damage."""
        gap = self.passage.text[hit : amount.start]
        if self.passage.text.endswith(("hit:", "hit: "), 0, hit):
            return not gap and not amount.rolls[0].ongoing
        if _WHOLE_AIM.fullmatch(gap):
            return True
        return (
            len(gap) < 200 and not _VERB.search(gap := re.sub(r"\([^()]*\)", "", gap)) and not re.search(r"\dd\d", gap)
        )

    def read_first(self, amount: PrintedAmount) -> None:
        """A save that is printed after a hit's damage is against its last roll: the poison, not the bite."""
        self.use(amount)
        stake = self.stakes[amount]
        self.main = PrintedAmount(amount.rolls[:-1]) if stake else amount
        if stake:
            self.add_rider(stake._replace(amount=PrintedAmount(amount.rolls[-1:])))
        elif amount.limited:
            self.assume(f"The condition on the {amount} is taken to hold.")

    def read_further(self, amount: PrintedAmount, hit: int) -> None:
        stake, lead = self.stakes[amount], self.passage.before(amount.start)
        if stake:
            assumptions = effects.certain(self.passage, min(stake.throw.start, amount.start), hit)
            if assumptions is not None and not leftovers.is_alternative(self.passage, amount):
                self.use(amount, *assumptions)
                self.add_rider(stake)
        elif state := self.state_for(amount):
            self.use(amount)
            self.alternatives.append((amount, state))
        elif amount.limited:
            return
        elif found := _OUTCOME.fullmatch(lead):
            self.use(amount)
            self.clauses.append(f"on {found.lastgroup} {amount}")
        elif _TAKES.search(lead) and not any(hit <= throw.start < amount.start for throw in self.throws):
            assumptions = effects.certain(self.passage, amount.start, hit)
            if assumptions is not None and not LATER.search(self.passage.after(amount.end)):
                self.use(amount, *assumptions)
                self.main = PrintedAmount(self.main.rolls + amount.rolls)

    def state_for(self, amount: PrintedAmount) -> str:
        """The state of its maker in which this takes the place of the hit's first damage, if it does."""
        follows = len(self.used) == 1 and self.passage.text[self.used[0].end : amount.start] == " or "
        found = _WHILE_SO.match(self.passage.text, amount.end) if follows and self.main.rolls else None
        return (found.lastgroup or "") if found and all(roll.types for roll in amount.rolls) else ""

    def instead(self) -> list[str]:
        """What is printed after both the damage and its alternative goes with either."""
        shared = self.main.rolls[len(self.used[0].rolls) :] if self.alternatives else ()
        return [f"instead {PrintedAmount(amount.rolls + shared)} (if {state})" for amount, state in self.alternatives]

    def add_rider(self, stake: Stake) -> None:
        names = self.failure_effects(stake)
        self.clauses.append(f"{self.save(stake)} {stake.amount}" + (f" or {' and '.join(names)}" if names else ""))

    def read_effects(self, hit: int) -> None:
        """Conditions that come with the hit, and saves that stand against nothing else."""
        passage = self.passage
        first_throw = next((throw.start for throw in self.throws if throw.start >= hit), len(passage.text))
        sure = [amount for amount in self.used if not self.stakes[amount]]
        found = [effects.after_damage(passage, amount.end) for amount in sure if amount.end < first_throw]
        found += [
            effects.in_sentence(passage, start) for start in [hit, *passage.starts(hit)[:1]] if start < first_throw
        ]
        staked = {stake.throw for stake in self.stakes.values() if stake}
        for brought in found:
            if not brought.throw:
                self.clauses += [f"always {name}" for name in self.accept(brought)]
            elif all(throw.start != brought.throw.start for throw in staked):
                self.clauses.append(f"{self.chosen(brought.throw).save()} or {' and '.join(self.accept(brought))}")
        for throw in self.throws:
            if throw.start >= hit and throw not in staked:
                assumptions = effects.certain(passage, throw.start, hit)
                if assumptions is not None and (names := self.accept(effects.after_throw(passage, throw))):
                    self.assume(*assumptions)
                    self.clauses.append(f"{self.chosen(throw).save()} or {' and '.join(names)}")

    def read_burning(self, hit: int) -> None:
        starts = self.passage.starts(hit)[:1] if "burning" in self.ongoing and not self.throws else []
        if any(lasting.IGNITES.match(self.passage.text, start) for start in starts):
            self.clauses += [f"always {name}" for name in self.accept(effects.Effects((Effect("burning"),)))]

    def read_drain(self, start: int, main: Stake | None = None) -> None:
        """`main` is the save against the damage itself, where there is no attack roll."""
        passage = self.passage
        if not (drain := lasting.drain(passage, self.words)):
            return
        place, effect = drain[0].start(), drain[1]
        throws = [throw for throw in self.throws if start <= throw.start < place]
        own = throws[0] if len(throws) == 1 and _OR.fullmatch(passage.text, throws[0].end, place) else None
        lead = passage.before(place)
        regardless = lead == "failure or success: "
        cause = own.start if own else place - bool(lead)
        assumptions = () if regardless else effects.certain(passage, cause, start)
        if assumptions is None or (throws and not own):
            return
        if own:
            self.clauses.append(f"{self.chosen(own).save()} or {effect}")
        elif main and main.halving and not regardless and (lead or "failure:" in passage.text[:place]):
            self.clauses.append(f"on fail {effect}")
        else:
            self.clauses.append(f"always {effect}")
        self.accept(effects.Effects((effect,), assumptions))
        if re.search(r"lasts until (?![^.]*long rest)", passage.text):
            self.assume("The drain is taken to end with a long rest.")

    def read_tags(self, attack: re.Match[str]) -> None:
        physical = any(kind in PHYSICAL for roll in self.main.rolls[:1] for kind in roll.types)
        magical = _MAGICAL.search(self.passage.text)
        means = attack["means"] or ("weapon" if physical else "")
        self.clauses += filter(None, (attack["reach"], means, magical and "magic"))
        if critical := _CRITICAL_RANGE.search(self.passage.text):
            self.clauses.append(f"crit {critical[1]}")
        if attack["either"]:
            self.assume(f"It is made as a {attack['reach']} attack; it can also be {attack['either'].split()[1]}.")

    def read_without_attack(self) -> None:
        """The first damage that a save decides, or that simply lands."""
        for amount in self.amounts:
            if (stake := self.stakes[amount]) and not LATER.search(self.passage.after(stake.throw.end)[:12]):
                self.opening.append(self.save(stake))
                self.clauses += [f"on fail {name}" for name in self.failure_effects(stake)]
            elif self.simply_lands(amount):
                self.read_landing(amount)
            else:
                continue
            self.main = amount
            self.use(amount)
            start = min(amount.start, stake.throw.end) if stake else amount.start
            self.read_drain(amount.end, stake)
            self.notes += effects.left_out(self.passage, start, self.brought)
            return
        self.read_save_alone()

    def read_save_alone(self) -> None:
        """A save against a condition, with no damage."""
        for throw in self.throws[:1]:
            later = LATER.search(self.passage.sentence(throw.start).partition(" or ")[0])
            if not later and "attack" not in self.passage.text[: throw.start]:
                self.opening.append(str(self.chosen(throw).save()))
                self.clauses += [f"on fail {name}" for name in self.accept(effects.after_throw(self.passage, throw))]
                self.notes += effects.left_out(self.passage, throw.end, self.brought)

    def simply_lands(self, amount: PrintedAmount) -> bool:
        lead, rest = self.passage.before(amount.start), self.passage.after(amount.end)
        earlier = self.passage.text[: amount.start]
        if (
            amount.limited
            or LATER.search(rest)
            or re.search(r"attack|\btable\b|of the following", earlier)
            or _ANY_SAVE.search(earlier)
        ):
            return False
        return bool(_DEALS.search(lead))

    def read_landing(self, amount: PrintedAmount) -> None:
        self.read_effects(amount.start)
        self.clauses.append("hazard")
        mention = _ANY_SAVE.search(self.passage.text, amount.end)
        if mention and " must " not in self.passage.before(mention.start()):
            self.notes.append(unread(f"It is not clear whether its save lessens the {amount}, so it does not"))
        else:
            self.assume(f"The {amount} is taken to land once, with no attack roll and no save.")

    def save(self, stake: Stake) -> str:
        types = {kind for roll in stake.amount.rolls for kind in roll.types}
        named = {self.words.types[word] for word in stake.halving.split() if word in self.words.types}
        if named and types - named:
            self.notes.append(unread("A successful save may halve only some of the damage, and here it halves all"))
        return str(self.chosen(stake.throw).save(half=bool(stake.halving)))

    def chosen(self, throw: Throw) -> Throw:
        if throw.other:
            self.assume(f"The save is taken as {throw.ability}; it can be {throw.other} instead.")
        return throw

    def failure_effects(self, stake: Stake) -> tuple[str, ...]:
        if stake.amount.start < stake.throw.start:
            return ()  # The wording that follows may or may not let the save stop them.
        passage, throw, end = self.passage, stake.throw, stake.amount.end
        found = (
            effects.after_throw(passage, throw),
            effects.after_damage(passage, end, throw),
            effects.after_failure(passage, end, throw),
        )
        return tuple(dict.fromkeys(name for effect in found for name in self.accept(effect)))

    def accept(self, found: effects.Effects) -> tuple[str, ...]:
        self.assume(*found.assumed)
        later = {name: lasting.as_ongoing(self.passage, amount) for name, amount in self.ongoing.items()}
        brought = [effect.granting(later.get(effect.name, "")) for effect in found.effects]
        self.brought += brought
        return tuple(map(str, brought))

    def use(self, amount: PrintedAmount, *assumptions: str) -> None:
        self.used.append(amount)
        self.assume(*amount.assumptions(), *assumptions)

    def assume(self, *sentences: str) -> None:
        self.notes += map(assumed, sentences)

    def written(self) -> str:
        used = self.used + [self.ongoing[effect.name] for effect in self.brought if effect.name in self.ongoing]
        unused = [amount for amount in self.amounts if amount not in used]
        if not self.used and (unused or not self.brought or (not used and _HURTS.search(self.passage.text))):
            raise HitmathError(self.refusal())
        notes = self.notes + [leftovers.unused_amount(self.passage, amount, self.stakes[amount]) for amount in unused]
        notes += leftovers.other_wording(self.passage, self.amounts)
        halved = any(stake and stake.halving for stake in self.stakes.values())
        if _ANY_SAVE.search(self.passage.text) and not halved and ANY_HALF.search(self.passage.text):
            notes.append(unread("It speaks of half damage, but not as the result of a successful save"))
        if (lowered := _LOWERED.search(self.passage.text)) and not any(effect.drains for effect in self.brought):
            notes.append(
                unread("It lowers a hit point maximum, which is not applied", self.passage.quote(lowered.start()))
            )
        clauses = [*self.opening, str(self.main), *self.instead(), *self.clauses, *map(str, notes)]
        clauses = list(dict.fromkeys(filter(None, clauses)))
        return ", ".join(dict.fromkeys([*clauses, *map(str, leftovers.unused_saves(self.passage, ", ".join(clauses)))]))

    def refusal(self) -> str:
        if not self.amounts:
            return "This action has no damage that can be read, such as 7 (2d6) fire damage."
        cause = "deals damage only later or under a condition"
        if not self.throws and _ANY_SAVE.search(self.passage.text, 0, self.amounts[0].start):
            cause = "has a save with no DC or no ability"
        return f"This action {cause}. To resolve its damage alone, write: {self.amounts[0]}."
