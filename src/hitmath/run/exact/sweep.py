"""Many builds against many targets, with each distinct distribution computed once."""

import csv
import io
from bisect import insort
from collections.abc import Callable, Sequence
from itertools import combinations, pairwise
from textwrap import shorten
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from hitmath import limits
from hitmath.errors import HitmathError, LimitError, about
from hitmath.model.attack import Turn
from hitmath.model.creature import Creature
from hitmath.rules import outlook
from hitmath.rules.days import ONE_FIGHT, Day
from hitmath.rules.editions import Ruleset
from hitmath.rules.guard import UNGUARDED, Guard
from hitmath.run.exact import notes
from hitmath.run.exact.distribution import CALL, Work
from hitmath.run.exact.lineup import Batch, Lineup, Sheets
from hitmath.run.exact.matchup import Bout
from hitmath.run.exact.party import Foe, Party
from hitmath.run.exact.rounds import Tally
from hitmath.run.exact.siege import Siege

RANKED_ROUNDS = 3
"""Builds are ranked over so many rounds, if none are given."""
TIE = 1e-9
_NAMED = 200
"""An error names a build by so many characters."""
_TELLING = 750_000_000
"""So many steps show a sweep's pace."""


class Row(dict[str, Any]):
    """One build against one target. It is a flat dict, so that rows load straight into pandas or polars."""

    __slots__ = ()

    @property
    def build(self) -> str:
        return str(self["build"])

    @property
    def target(self) -> str:
        return str(self["target"])

    @property
    def ac(self) -> int | None:
        return None if self["ac"] is None else int(self["ac"])

    @property
    def mean(self) -> float:
        return float(self["mean"])

    @property
    def mean_per_round(self) -> float:
        return float(self["mean_per_round"])

    @property
    def killed_by(self) -> dict[int, float]:
        return {int(key[10:]): value for key, value in self.items() if key[:10] == "killed_by_" and value is not None}


class Flip(Struct, frozen=True):
    """From this AC up, one build passes another."""

    target: str
    ac: int
    ahead: str
    behind: str


class Rows(list[Row]):
    """Rows, build by build and then target by target."""

    builds: list[str]
    rounds = RANKED_ROUNDS
    """Those that `mean_per_round` covers."""
    fights = 1
    has_characters = False
    by_ac = False
    """Whether each target was tried at a range of ACs."""

    def by_target(self) -> list[list[Row]]:
        """For each target, its row of each build."""
        count = len(self) // len(self.builds)
        return [self[place::count] for place in range(count)]

    def leaders(self) -> list[list[str]]:
        """For each target, the builds with the highest mean per round."""
        return [
            [row.build for row in rows if row.mean_per_round > best - TIE]
            for rows in self.by_target()
            for best in [max(row.mean_per_round for row in rows)]
        ]

    def flips(self) -> list[Flip]:
        """Each AC at which the order of two builds turns over."""
        flips, columns = [], self.by_target() if self.by_ac else []
        for one, other in combinations(range(len(self.builds)), 2):
            apart = [
                (rows[one], rows[other])
                for rows in columns
                if abs(rows[one].mean_per_round - rows[other].mean_per_round) > TIE
            ]
            for (a, b), (c, d) in pairwise(apart):
                if a.target == c.target and (a.mean_per_round > b.mean_per_round) != (
                    c.mean_per_round > d.mean_per_round
                ):
                    ahead, behind = (c, d) if c.mean_per_round > d.mean_per_round else (d, c)
                    flips.append(Flip(c.target, c["ac"], ahead.build, behind.build))
        return sorted(flips, key=lambda flip: (flip.target, flip.ac))

    def told(self, kind: str) -> list[str]:
        """Each sentence of the rows' `assumed` or `unread`, once, with the targets that it is about."""
        targets: dict[str, dict[str, None]] = {}
        for row in self:
            for note in row[kind].splitlines():
                targets.setdefault(note, {})[row.target] = None
        everyone = len({row.target for row in self})
        return [note if len(who) == everyone else f"{note} ({_some_of([*who])})" for note, who in targets.items()]

    def to_csv(self) -> str:
        return as_csv(self)


def as_csv(rows: Sequence[dict[str, Any]]) -> str:
    """A name that a spreadsheet would run as a formula gets a leading apostrophe."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(f"'{v}" if isinstance(v, str) and v.lstrip()[:1] in (*"=+-@",) else v for v in row.values())
    return out.getvalue()


def _some_of(names: list[str]) -> str:
    first = ", ".join(names[:3])
    return f"{first} and {len(names) - 3} more" if len(names) > 3 else first


def run_sweep(
    rules: Ruleset,
    builds: Sequence[tuple[str, Sequence[tuple[Turn, Creature]]]],
    foes: Sequence[tuple[str, Foe]],
    rounds: int | None,
    reactions: Sequence[str],
    progress: Callable[[int, int], None] | None,
    day: Day = ONE_FIGHT,
    kills: bool = True,
) -> list[Row]:
    """With no `rounds`, the chance of a kill is that of the first."""
    sweep, pace = [], _Pace(len(builds) * len(foes))
    last = (rounds or 1) if kills and any(foe.creature.hp is not None for _, foe in foes) else 0
    keys = [f"killed_by_{number}" for number in range(1, last + 1)]
    blanks, lineup = [_blank(label, foe, keys) for label, foe in foes], Lineup([foe for _, foe in foes])
    for name, turns in builds:
        rows = list(map(Row, blanks))
        for row in rows:
            row["build"] = name
        with about("builds", name):
            party = Party(rules, turns, Work(), reactions)
            build, sorting = _Build(party, lineup, rows, rounds or RANKED_ROUNDS, keys, day), lineup.facing(party)
        for place, text in sorting.reactions:
            _note(rows[place], "assumed", text)
        for batch in sorting.batches:
            places = batch.places
            build.work.left = budget = min(limits.WORK * len(places), limits.SWEEP_WORK)
            try:
                build.fill(batch)
            except HitmathError as error:
                message = f"{shorten(name, _NAMED, placeholder='...')} against {foes[batch.first][0]}: {error.message}"
                raise type(error)(message, ("builds", name)) from None
            pace.add(budget - build.work.left, len(places))
            if progress:
                progress(pace.done, pace.rows)
        sweep += rows
    return sweep


class _Pace:
    """Refuses a sweep as soon as it is bound to pass the limit. A few costly targets say nothing of the rest."""

    def __init__(self, rows: int) -> None:
        self.rows, self.done, self._spent = rows, 0, 0
        self._costs: list[float] = []

    def add(self, steps: int, rows: int) -> None:
        self._spent, self.done = self._spent + steps, self.done + rows
        insort(self._costs, steps / rows)
        usual = min(self._spent / self.done, self._costs[(len(self._costs) - 1) // 2])
        if self._spent > _TELLING and self._spent + usual * (self.rows - self.done) > limits.SWEEP_WORK:
            raise LimitError(f"This sweep is past the limit of {limits.SWEEP_WORK:,} steps. Split it up.")


def _blank(label: str, foe: Foe, keys: list[str]) -> dict[str, Any]:
    creature, guard = foe.creature, foe.sheet.guard(foe.status)
    blank = {"build": "", "target": label, "cr": creature.cr, "ac": creature.ac, "hp": creature.hp, "mean": None}
    for key in keys:
        blank[key] = None if creature.hp is None else 0.0
    blank["assumed"], blank["unread"] = "\n".join((*foe.notes, *guard.assumed)), "\n".join(guard.unread)
    blank["mean_per_round"] = None
    return blank


class _Build:
    """Fills in one build's rows, which are in the order of the targets."""

    def __init__(self, party: Party, lineup: Lineup, rows: list[Row], rounds: int, keys: list[str], day: Day) -> None:
        self.party, self.work, self.lineup, self.rows = party, party.work, lineup, rows
        self.rounds, self.keys, self.day = rounds, keys, day
        self.assumed = [*day.assumed, *notes.party_notes(party)]
        self.unread = "\n".join(note for attack in party.attacks for note in attack.unread)
        self._unhurt: _Build | None = None

    def fill(self, batch: Batch) -> None:
        """Once its attackers' wounds have been too much to follow, they never drop against those who strike back."""
        strikes_back, left = batch.foe.sheet.guard(batch.foe.status).has("retaliate"), self.work.left
        try:
            return (self._unhurt if strikes_back and self._unhurt else self)._fill(batch)
        except LimitError:
            if self._unhurt or not strikes_back or not any(one.body for one in self.party.attackers):
                raise
        turns = [(Turn(one.attacks), replace(one.creature, hp=None, max_hp=None)) for one in self.party.attackers]
        party = Party(self.party.rules, turns, self.work, tuple(self.party.choices))
        self._unhurt, self.work.left = _Build(party, self.lineup, self.rows, self.rounds, self.keys, self.day), left
        self._unhurt.assumed.append("The attackers are taken never to drop: their wounds are too many to follow.")
        return self._unhurt._fill(batch)

    def _fill(self, batch: Batch) -> None:
        self.work.spend(15 * CALL)
        tally, rows = Tally(self.party, batch.foe, batch.targets), [self.rows[place] for place in batch.places]
        if self.keys:
            self._fill_kills(tally, batch, rows)
            counts_it_all = self.party.only_wounds and not batch.foe.creature.nonlethal
            for sheets in batch.alike:
                if not (counts_it_all and sheets.only_counts_down):
                    self._fill_sieges(batch, sheets, counts_it_all)
        per_round = sum(tally.by_fight(self.day, self.rounds)) / self.day.fights
        for row, mean, usual in zip(rows, batch.spread(tally.mean), batch.spread(per_round), strict=True):
            row["mean"], row["mean_per_round"] = mean, usual
        self._fill_notes(tally.bouts, batch)
        for row in rows if self.unread else ():
            _note(row, "unread", self.unread)

    def _fill_notes(self, bouts: list[Bout], batch: Batch) -> None:
        on_blows: dict[Guard | None, list[str]] = {}
        usual = notes.spoken_in(bouts)
        for sheets, places in batch.alike.items():
            guard = sheets.noted
            if (met := guard and guard.for_damage) not in on_blows:
                on_blows[met] = [note for bout in bouts for note in notes.blow_notes(bout.matchup, met)] + self.assumed
            spoken = notes.spoken_in(bouts, guard) if guard and guard.off else usual
            texts: dict[int, str] = {}
            for place in places if on_blows[met] or spoken else ():
                if (column := batch.column_of[place] if spoken else 0) not in texts:
                    texts[column] = "\n".join(dict.fromkeys(on_blows[met] + notes.path_notes(spoken, column)))
                _note(self.rows[place], "assumed", texts[column])

    def _fill_kills(self, tally: Tally, batch: Batch, rows: list[Row]) -> None:
        """As if only the sum of the damage mattered."""
        for number, key in enumerate(self.keys if batch.pools[-1] else (), 1):
            near, chances = batch.killed_by(tally.totals(number, batch.pools[-1]))
            for row, chance in zip(rows[near], chances, strict=True):
                row[key] = chance

    def _fill_sieges(self, batch: Batch, sheets: Sheets, counts_it_all: bool) -> None:
        """Hit by hit, where more than the sum of the damage could matter."""
        sheet, status = sheets.figured, batch.foe.status
        needs_it_all = counts_it_all and outlook.needs_its_hit_points_in_damage(sheet, status)
        quoted = sheets.quoted.guard(status) if sheets.quoted is not sheet else UNGUARDED
        sieges: dict[object, tuple[dict[str, float], str]] = {}
        for place in batch.alike[sheets]:
            row, foe = self.rows[place], self.lineup.foes[place]
            creature = foe.creature
            if creature.hp is None or (needs_it_all and not row[self.keys[-1]]):
                continue
            numbers = creature.hp, creature.max_hp, creature.temp_hp, creature.nonlethal
            alike = batch.column_of[place], numbers, creature.constitution, *creature.saves.items()
            if alike not in sieges:
                siege = Siege(self.party, replace(foe, sheet=sheet), len(self.keys), self.lineup.known)
                sieges[alike] = (
                    {key: siege.next_round() for key in self.keys},
                    "\n".join(dict.fromkeys(notes.siege_notes(siege, quoted))),
                )
            row.update(sieges[alike][0])
            _note(row, "assumed", sieges[alike][1])


def _note(row: Row, key: str, text: str) -> None:
    if text:
        row[key] = "\n".join(dict.fromkeys([*row[key].splitlines(), *text.splitlines()])) if row[key] else text
