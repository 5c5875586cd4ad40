"""Odds and comparisons as text."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean

from hitmath.errors import listed, plural
from hitmath.model.creature import written_cr
from hitmath.report.hits import BOLD, CYAN, DIM, notes, paint
from hitmath.rules.lines import CONDITIONAL
from hitmath.run.exact.levels import LevelRows
from hitmath.run.exact.odds import ExactOdds
from hitmath.run.exact.sweep import Row, Rows

_BAR, _BINS, _KILL_ROWS, _SHOWN_NOTES, _NAME = 36, 18, 12, 6, 28
_NUDGE = 1e-10
"""An exact half rounds up, on whichever side of it the float fell."""


def percent(chance: float) -> str:
    """Never rounds a possibility to 0% or a doubt to 100%."""
    if 0 < chance < 0.0005 or 0.9995 <= chance < 1 - 1e-12:
        return "<0.1%" if chance < 0.5 else ">99.9%"
    return f"{chance + _NUDGE:.1%}"


def figure(amount: float) -> str:
    return f"{amount + _NUDGE:,.2f}"


def odds_report(odds: ExactOdds, color: bool) -> str:
    low, median, high = map(odds.percentile, (10, 50, 90))
    unseen = odds.rounds == len(odds.by_fight) == 1 and any(line.runs_out for line in odds.lines)
    when = "a round" if _is_steady(odds) and not unseen else "from the first round's attacks"
    lines = [
        f"{paint(f'{figure(odds.mean)} damage {when}', BOLD, color)}, give or take {figure(odds.std)}. "
        f"Median {median:,}; 10th to 90th percentile {low:,} to {high:,}.",
        *_by_round(odds, color),
        *_by_fight(odds, color),
        *(["Some of this can be used up. Ask for more rounds to see the later ones."] if unseen else []),
        *_attack_lines(odds),
        *(
            f"{name} takes away {figure(amount)}." if amount > 0 else f"{name} adds {figure(-amount)}."
            for name, amount in (odds.prevented or {}).items()
        ),
        *(f"House rule: {rule}." for rule in odds.house_rules),
        "",
        *_histogram(odds, color),
        *_kill_curve(odds, color),
    ]
    cut = (
        [f"Up to {odds.cut_off:.0e} of the probability, far out in a tail, was cut off."]
        if odds.cut_off > 1e-30
        else []
    )
    if footer := [*cut, *notes(odds.assumed, odds.unread, color)]:
        lines += ["", *footer]
    return "\n".join(f"  {line}".rstrip() for line in lines)


def _is_steady(odds: ExactOdds) -> bool:
    return all(abs(mean - odds.mean) < 1e-9 for mean in (*odds.by_round.values(), *odds.by_fight.values()))


def _by_round(odds: ExactOdds, color: bool) -> Iterator[str]:
    if _is_steady(odds) or len(odds.by_fight) > 1:
        return
    if odds.rounds == 1:
        yield f"With what the target takes on its own turn, the round deals {figure(odds.mean_per_round)}."
        return
    yield _series(odds, f"{odds.rounds} rounds", odds.by_round, color)


def _by_fight(odds: ExactOdds, color: bool) -> Iterator[str]:
    if len(odds.by_fight) > 1:
        yield _series(odds, span(len(odds.by_fight), odds.rounds), odds.by_fight, color)


def span(fights: int, rounds: int) -> str:
    each = plural(rounds, "round")
    return each if fights == 1 else f"{fights} fights of {each}"


def _series(odds: ExactOdds, over: str, parts: dict[int, float], color: bool) -> str:
    means = [figure(mean) for mean in parts.values()]
    shown = ", ".join(means if len(means) <= _KILL_ROWS else [*means[: _KILL_ROWS - 2], "...", means[-1]])
    return f"{paint(f'{figure(odds.mean_per_round)} a round', BOLD, color)} over {over}: {shown}."


def fate(odds: ExactOdds) -> str:
    """A character at 0 hit points may yet live."""
    return "dropped to 0" if odds.target_is_character else "killed"


def _attack_lines(odds: ExactOdds) -> Iterator[str]:
    """Attacks are numbered as a hit numbers them, so a line of `2x` has two numbers, and one on its maker has none."""
    aimed = [pair for pair in zip(odds.lines, odds.attacks, strict=True) if "self" not in pair[0].flags]
    last = 0
    for line, chances in aimed:
        first, last = last + 1, last + line.count
        said = []
        if not chances.hit and not chances.rolls:
            said += [] if line.flags & CONDITIONAL else ["is not made on this target"]
        elif chances.hit < 1 or chances.crit > 0:
            said.append(f"hits {percent(chances.hit)}, critical {percent(chances.crit)}")
        if chances.saved is not None:
            said.append(f"is saved against {percent(chances.saved)}")
        which = f"Attack {first}" if first == last else f"Each of attacks {first} to {last}"
        waits = (line.only_if or line.needs) and line is not odds.lines[0]
        when = ", when it is made," if line.flags & CONDITIONAL or waits else ""
        if said:
            yield f"{which if len(aimed) > 1 else 'The attack'}{when} {', and '.join(said)}."


def bins(odds: ExactOdds, most: int) -> list[tuple[int, int]]:
    """Even ranges of totals. No damage gets a range of its own, and thin tails join the range beside them."""
    totals = list(odds.pmf)
    nothing = [(0, 0)] if totals[0] == 0 else []
    if totals[-1] == 0:
        return nothing
    missed = 100 * odds.pmf[0]
    first = totals[len(nothing)]
    low, high = (max(first, odds.percentile(missed + (100 - missed) * share)) for share in (0.0005, 0.9995))
    if totals[-1] - first < most:
        low, high = first, totals[-1]
    width = (high - low) // most + 1
    starts = [first, *range(low + width, high + 1, width)]
    return nothing + list(zip(starts, [*(start - 1 for start in starts[1:]), totals[-1]], strict=True))


def _histogram(odds: ExactOdds, color: bool) -> Iterator[str]:
    ranges = [(total, total) for total in odds.pmf] if len(odds.pmf) <= _BINS else bins(odds, _BINS)
    labels = [f"{low}" if low == high else f"{low}-{high}" for low, high in ranges]
    chances = [odds.between(low, high) for low, high in ranges]
    width = max(6, *map(len, labels))
    yield paint(f"{'damage':>{width}}  {'':{_BAR}}  chance  at least", DIM, color)
    for label, chance, (low, _) in zip(labels, chances, ranges, strict=True):
        bar = _bar(chance / max(chances), color)
        yield f"{label:>{width}}  {bar}  {percent(chance):>6}  {percent(odds.at_least(low)):>8}"


def _kill_curve(odds: ExactOdds, color: bool) -> Iterator[str]:
    if not odds.killed_by:
        return
    yield ""
    if odds.never:
        what = "drop it to 0" if odds.target_is_character else "kill it"
        yield f"{paint('Never', BOLD, color)}: no run of luck lets this {what}."
        return
    rounds = [n for n, chance in odds.killed_by.items() if n == 1 or odds.killed_by[n - 1] < 0.9995]
    rounds = [n for n in rounds if odds.killed_by.get(n + 1, 1) >= 0.0005 or n == rounds[-1]]
    yield paint(f"{'round':>6}  {'':{_BAR}}  {fate(odds)}", DIM, color)
    for number in rounds[:: -(len(rounds) // _KILL_ROWS + 1)][::-1]:
        yield f"{number:>6}  {_bar(odds.killed_by[number], color)}  {percent(odds.killed_by[number]):>6}"
    if odds.mean_rounds is not None:
        what = "Dropping it to 0" if odds.target_is_character else "A kill"
        yield f"{what} takes {paint(f'{figure(odds.mean_rounds)} rounds', BOLD, color)} on average."


def _bar(share: float, color: bool) -> str:
    whole, eighths = divmod(round(share * _BAR * 8), 8)
    return paint(("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()).ljust(_BAR), CYAN, color)


def sweep_report(sweep: Rows, color: bool) -> str:
    names = short_names(sweep)
    rounds = max(len(row.killed_by) for row in sweep)
    if rounds == 1 and all(row.killed_by.get(1, 0) < 0.05 for row in sweep):
        rounds = 0  # The default, with nothing to see.
    columns = [key for key in ("target", "cr", "ac", "hp") if _worth_showing(sweep, key)]
    body = [
        [(_fact(rows[0], key), False) for key in columns]
        + [(_cell(row, rounds), row.build in leaders and len(leaders) < len(rows)) for row in rows]
        for rows, leaders in zip(sweep.by_target(), sweep.leaders(), strict=True)
    ]
    over = span(sweep.fights, sweep.rounds)
    legend = f"Mean damage a round, over {over}" if varies(sweep) else "Mean damage a round"
    if rounds:
        legend += f", and the chance of {'a drop to 0' if sweep.has_characters else 'a kill'} by round {rounds}"
    legend += ". * marks the highest mean." if len(names) > 1 else "."
    lines = [paint(legend, DIM, color)]
    lines += [f"{name}: {build}" for build, name in names.items() if name != build]
    lines += [*verdicts(sweep), *some_notes(sweep.told("assumed"), sweep.told("unread"), color)]
    return ranking([key if key == "target" else key.upper() for key in columns], names.values(), body, lines, color)


def ranking(
    facts: list[str], names: Iterable[str], body: list[list[tuple[str, bool]]], lines: list[str], color: bool
) -> str:
    """A table with a column for each fact and each build, and lines below it. A cell says whether it leads its row."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for fact in facts:
        table.add_column(fact, justify="left" if fact == "target" else "right")
    for name in names:
        table.add_column(Text(name), justify="right")
    for cells in body:
        table.add_row(*[Text(f"* {text}", "bold") if leads else Text(text) for text, leads in cells])
    out = io.StringIO()
    Console(file=out, force_terminal=color, color_system="standard" if color else None, width=10_000).print(table)
    return "\n".join(
        line.rstrip()
        for line in [*(f" {row}" for row in out.getvalue().splitlines()), "", *(f"  {line}" for line in lines)]
    )


def varies(sweep: Rows) -> bool:
    """Whether any build's rounds differ from its first."""
    return any(abs(row.mean_per_round - row.mean) > 1e-9 for row in sweep)


def short_names(sweep: Rows | LevelRows) -> dict[str, str]:
    """Builds with long names go by number."""
    numbered = any(len(build) > _NAME for build in sweep.builds)
    return {build: f"#{number}" if numbered else build for number, build in enumerate(sweep.builds, 1)}


def verdicts(sweep: Rows) -> Iterator[str]:
    """Who leads where, in sentences."""
    names, columns = short_names(sweep), sweep.by_target()
    targets = list(dict.fromkeys(row.target for row in sweep))
    for flip in sweep.flips()[:20]:
        against = f" against {flip.target}" if len(targets) > 1 else ""
        yield f"From AC {flip.ac}, {names[flip.ahead]} passes {names[flip.behind]}{against}."
    if len(names) > 1 and len(columns) > 1:
        wins = Counter(leaders[0] for leaders in sweep.leaders() if len(leaders) == 1)
        means = {
            build: fmean(rows[place].mean_per_round for rows in columns) for place, build in enumerate(sweep.builds)
        }
        for build in sorted(means, key=lambda build: -round(means[build], 9)):
            yield f"{names[build]} averages {figure(means[build])}, and leads in {wins[build]} of {len(columns)}."
    if len(targets) > 1 and not sweep.by_ac and len({(row["cr"], row["ac"], row["hp"]) for row in sweep}) == 1:
        for place, name in enumerate(names.values()):
            least = min(rows[place].mean_per_round for rows in columns)
            best = [rows[place].target for rows in columns if rows[place].mean_per_round < least + 1e-9]
            yield f"Against {name}, the best defense is {listed(best, 'or')}."


def _worth_showing(sweep: Rows, key: str) -> bool:
    return any(row[key] not in (None, "no defenses") for row in sweep)


def _fact(row: Row, key: str) -> str:
    if row[key] is None:
        return ""
    return written_cr(row[key]) if key == "cr" else str(row[key])


def _cell(row: Row, rounds: int) -> str:
    killed = row.killed_by.get(rounds)
    return f"{figure(row.mean_per_round)}" + ("" if killed is None else f" {percent(killed):>7}")


def some_notes(assumed: list[str], unread: list[str], color: bool) -> Iterator[str]:
    yield from notes(assumed[:_SHOWN_NOTES], unread[:_SHOWN_NOTES], color)
    if more := len(assumed[_SHOWN_NOTES:] + unread[_SHOWN_NOTES:]):
        yield f"{more} more notes are in the assumed and unread columns of the CSV and JSON output."
