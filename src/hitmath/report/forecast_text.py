"""A forecast in words and tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from statistics import fmean

from hitmath.content.xp import Difficulty
from hitmath.errors import listed
from hitmath.report.forecasts import Chances, CountTable, DayProspect, Fate, Fought, Prospect, Spread
from hitmath.report.hits import BOLD, CYAN, DIM, notes, paint

_APART = 6
"""Up to so many of a kind in the party have a row each."""
_BAR, _ROUNDS, _NEARLY_ALL = 30, 12, 0.95
ALWAYS_ROSE = "It always rose again, since nobody used what would stop that. Nobody has a torch or other gear."
_NOTES = 4
"""Up to so many are listed whole."""
_SELDOM = 0.05
"""An action or a use that comes up less often than this in a fight is left to the JSON."""
_RESTS = {"none": "with no rest", "short": "after a short rest", "long": "after a long rest"}


def share(chance: float) -> str:
    """Never rounds something that happened to 0%, nor something that failed to 100%."""
    if 0 < chance < 0.01 or 0.99 < chance < 1:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def _margin(chances: Chances) -> str:
    points = 100 * chances.margin
    return f"±{points:.0f}" if points >= 0.95 else f"±{max(points, 0.1):.1f}"


def prospect_report(prospect: Prospect, focused: float, color: bool) -> str:
    lines = [*_headline(prospect, "", "fights", color), *_if_focused(prospect, focused), *_remarks(prospect), ""]
    lines += [*_fates(prospect.combatants, color), "", *_by_round(prospect.party_hp, color)]
    return "\n".join([*lines, *_footing(prospect, prospect.fights, "fights", color)])


def day_report(day: DayProspect, focused: float, color: bool) -> str:
    lines = [*_headline(day, " every encounter on", "days", color), *_if_focused(day, focused)]
    for number, stage in enumerate(day.encounters, 1):
        title = f"{number}. {stage.foes}"
        if number > 1:
            title += f", {_RESTS[stage.rest]}, reached on {share(stage.reached)} of days"
        start, end = stage.party_hp[0].mean, stage.party_hp[-1].mean
        lines += ["", paint(title, BOLD, color), *_headline(stage, "", "fights", False), *_remarks(stage)]
        lines += [f"On average the party starts with {start:.0%} of its hit points, and ends with {end:.0%}.", ""]
        lines += _fates(stage.combatants, color)
    return "\n".join([*lines, *_footing(day, day.fights, "days", color)])


def table_report(table: CountTable, color: bool) -> str:
    rows = [[table.varies, "Party wins", "Margin", "Rounds", "Someone drops", "Someone dies", "SRD 5.2"]]
    for row in table.rows:
        figures = [share(row.win), _margin(row), f"{row.mean_rounds:.1f}", share(row.anyone_drops)]
        grade = f"{row.difficulty.grade}, {row.difficulty.xp:,} XP" if row.difficulty else ""
        rows.append([str(row.count), *figures, share(row.anyone_dies), grade])
    if not any(row.difficulty for row in table.rows):
        rows[0][-1] = ""
    if any(row.anyone_petrified for row in table.rows):
        for cells, cell in zip(rows, ["Petrified", *[share(row.anyone_petrified) for row in table.rows]], strict=True):
            cells.insert(-1, cell)
    return "\n".join([*_aligned(rows, 0, color), *_footing(table, table.rows[0].fights, "fights a row", color)])


def _headline(chances: Chances, what: str, unit: str, color: bool) -> Iterator[str]:
    won = f"The party wins{what} {share(chances.win)}{f' of {unit}' if what else ''} ({_margin(chances)})"
    yield (
        f"{paint(won, BOLD, color)}, in {chances.mean_rounds:.1f} rounds. "
        f"Someone drops in {share(chances.anyone_drops)} of {unit}, and dies in {share(chances.anyone_dies)}."
    )
    if chances.anyone_petrified:
        yield f"Someone is left petrified in {share(chances.anyone_petrified)}, which is no drop or death of itself."
    if chances.draw:
        yield f"It is a draw in {share(chances.draw)}: neither side could finish the other."


def _if_focused(prospect: Prospect | DayProspect, focused: float) -> Iterator[str]:
    if prospect.tactics["foes"] != "focus":
        yield f"If the foes focus their attacks, it wins {share(focused)}."


def _remarks(fought: Fought) -> Iterator[str]:
    firsts = sorted([fate for fate in fought.combatants if fate.drops_first], key=lambda fate: -fate.drops_first)
    if firsts and sum([fate.side == "party" for fate in fought.combatants]) > 1:
        yield f"First to drop: {', '.join(f'{fate.name} ({share(fate.drops_first)})' for fate in firsts[:3])}."
    if fought.difficulty:
        yield _difficulty(fought.difficulty)


def _difficulty(difficulty: Difficulty) -> str:
    budgets = listed([f"{most:,} for {grade}" for grade, most in difficulty.budgets.items()])
    return f"By SRD 5.2 its difficulty is {difficulty.grade}: {difficulty.xp:,} XP, against {budgets}."


def _fates(fates: Sequence[Fate], color: bool) -> Iterator[str]:
    """A crowd shares a row, with the figures of one of it."""
    named: list[tuple[str, list[Fate]]] = []
    for (side, kind), group in groupby(fates, lambda fate: (fate.side, fate.kind)):
        alike = list(group)
        if len(alike) == 1 or (side == "party" and len(alike) <= _APART):
            named += [(fate.name, [fate]) for fate in alike]
        else:
            named.append((f"{kind}, each of {len(alike)}", alike))
    rows = [["", "Drops", "Dies", "HP left", "Dealt", "Taken", "Mostly (times a fight)"]]
    yield from _aligned(rows + [[name, *_cells(alike)] for name, alike in named], 1, color)
    if any(fate.side != "party" and share(fate.drops) != share(fate.dies) for fate in fates):
        yield "  A foe that got up again, or was down but not yet dead at the last blow, counts only under Drops."
    if left := [f"  {name}: {text}." for name, alike in named if (text := _uses_left(alike))]:
        yield from ("", "Uses left, on average", *left)


def _cells(alike: list[Fate]) -> list[str]:
    drops, dies, hp, most, dealt, taken = (
        fmean([getattr(fate, name) for fate in alike])
        for name in ("drops", "dies", "hp_left", "max_hp", "dealt", "taken")
    )
    did: Counter[str] = Counter()
    for fate in alike:
        did.update(fate.did)
    times = [(name, total / len(alike)) for name, total in did.most_common(3)]
    mostly = ", ".join([f"{name} {mean:.1f}" for name, mean in times if mean >= _SELDOM])
    return [share(drops), share(dies), f"{hp:,.0f}/{most:,.0f}", f"{dealt:,.0f}", f"{taken:,.0f}", mostly]


def _uses_left(alike: list[Fate]) -> str:
    sizes = {name: use.of for fate in alike for name, use in fate.uses_left.items()}
    left = {
        name: fmean([fate.uses_left[name].left if name in fate.uses_left else size for fate in alike])
        for name, size in sizes.items()
    }
    return "; ".join(
        [f"{name}: {left[name]:.1f} of {size}" for name, size in sizes.items() if size - left[name] >= _SELDOM]
    )


def worth_showing(spreads: Sequence[Spread]) -> Sequence[Spread]:
    """Up to the round by which nearly every fight has ended."""
    return spreads[: next(spread.round for spread in spreads if spread.over >= _NEARLY_ALL) + 1]


def _by_round(spreads: Sequence[Spread], color: bool) -> Iterator[str]:
    shown = worth_showing(spreads)[1:]
    yield "The party's hit points after each round: the median, and the range of 8 fights in 10"
    step = ceil(len(shown) / _ROUNDS)
    for spread in shown[(len(shown) - 1) % step :: step]:
        low, median, high = (spread.percentiles[percentile] for percentile in (10, 50, 90))
        sure, most = round(low * _BAR), round(high * _BAR)
        bar = paint(f"{'█' * sure}{'░' * (most - sure)}".ljust(_BAR), CYAN, color)
        yield f"  {spread.round:>2}  {bar} {median:>4.0%}  ({low:.0%} to {high:.0%})"


def _footing(terms: Prospect | DayProspect | CountTable, fights: int, unit: str, color: bool) -> Iterator[str]:
    party, foes = ("at random" if terms.tactics[side] == "random" else "the weakest" for side in ("party", "foes"))
    played = f"{fights:,} {unit} under {terms.rules}, with seed {terms.seed}."
    yield from ("", paint(f"{played} The party attacks {party}, and the foes {foes}.", DIM, color))
    yield from notes(terms.assumed, terms.unread, color)


def fewer_notes(terms: Prospect | DayProspect | CountTable) -> tuple[list[str], list[str]]:
    """For the terminal: the weightiest assumptions, what the foes have that was not played, and a count of the rest."""
    if len(terms.assumed) + len(terms.unread) <= _NOTES:
        return terms.assumed, terms.unread
    if isinstance(terms, CountTable):
        foes = {terms.varies}
    else:
        fought = terms.encounters if isinstance(terms, DayProspect) else [terms]
        foes = {fate.kind for one in fought for fate in one.combatants if fate.side != "party"}
    unread = [note for note in terms.unread if any(name.lower() in note.lower() for name in foes)]
    assumed = terms.assumed[:1] + [note for note in terms.assumed if note.endswith(ALWAYS_ROSE)]
    return _with_count(terms.assumed, assumed), _with_count(terms.unread, unread)


def _with_count(every: list[str], shown: list[str]) -> list[str]:
    more = len(every) - len(shown)
    return every if more < 2 else [*shown, f"{more} {'more ' if shown else ''}things, which --notes lists."]


def _aligned(rows: list[list[str]], to_the_left: int, color: bool) -> Iterator[str]:
    """The last column, and so many of the first, are words."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, (*cells, last) in enumerate(rows):
        padded = [(str.ljust if at < to_the_left else str.rjust)(cell, widths[at]) for at, cell in enumerate(cells)]
        yield paint("  ".join(["", *padded, last]).rstrip(), DIM, color and not number)
