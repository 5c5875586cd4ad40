"""Each chart, defined once for files, notebooks and the web page."""

import io
import textwrap
import warnings
from collections.abc import Mapping
from math import nan
from os import PathLike
from pathlib import Path
from statistics import fmean
from unicodedata import east_asian_width

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, PercentFormatter
from msgspec import Struct

from hitmath.errors import HitmathError, quote
from hitmath.model.creature import written_cr
from hitmath.report.fonts import families_for
from hitmath.report.odds import fate, short_names, span
from hitmath.run.exact.levels import LevelRows
from hitmath.run.exact.odds import ExactOdds
from hitmath.run.exact.sweep import Rows

_MOST_BARS, _MOST_STEPS, _LABEL = 12, 300, 40
MOST_LINES = 40


class Theme(Struct, frozen=True):
    ink: str
    paper: str
    colors: tuple[str, ...]
    width: float = 8.0
    """In inches. A phone wants about half."""

    def color(self, place: int) -> str:
        return self.colors[place % len(self.colors)]


LIGHT = Theme("#222222", "white", ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666"))
DARK = Theme("#dcdfe4", "none", ("#56b4e9", "#f0a040", "#4cc9a0", "#e592c0", "#f0e442", "#a99cff", "#bbbbbb"))


def odds_figure(builds: Mapping[str, ExactOdds], theme: Theme = LIGHT) -> Figure:
    """The distribution of each build's damage and, where there are hit points, its kill curve."""
    curves = any(len(odds.killed_by) > 1 for odds in builds.values())
    figure, axes = _figure(theme, rows=1 + curves, height=3.4 + 2.4 * curves)
    for place, (name, odds) in enumerate(builds.items()):
        _distribution(axes[0], odds, f"{_short(name)}: mean {odds.mean:,.2f}".lstrip(": "), theme.color(place))
        if curves:
            marker = "o" if len(odds.killed_by) <= 30 else ""
            axes[1].plot(list(odds.killed_by), list(odds.killed_by.values()), marker=marker, color=theme.color(place))
    against = next(iter(builds.values())).target.name
    _label(
        axes[0],
        f"Damage in the first round{f' against {_short(against)}' if against else ''}",
        "damage taken",
        "chance",
    )
    axes[0].set_ylim(bottom=0)
    if curves:
        never = all(odds.never for odds in builds.values())
        word = fate(next(iter(builds.values())))
        title = "Chance of a kill" if word == "killed" else "Chance of a drop to 0"
        _label(axes[1], f"{title}: never" if never else title, "by the end of round", word)
        axes[1].set_ylim(-0.03, 1.03)
    for one in axes:
        one.yaxis.set_major_formatter(PercentFormatter(1))
        one.xaxis.set_major_locator(MaxNLocator(int(theme.width * 1.6), steps=[1, 2, 5, 10], integer=True))
    return _finished(figure, theme)


def _distribution(axes: Axes, odds: ExactOdds, label: str, color: str) -> None:
    """The chance of each total. Over a long range, the average chance of a few totals at a time."""
    low, high = odds.percentile(0.001), odds.percentile(99.99)
    width = (high - low) // _MOST_STEPS + 1
    starts = [0] if low == 0 else []
    starts += range(max(low, 1), high + 1, width)
    edges = [*starts, starts[-1] + (width if starts[-1] else 1)]
    heights = [odds.between(start, end - 1) / (end - start) for start, end in zip(starts, edges[1:], strict=True)]
    centered = [edge - 0.5 for edge in edges]
    axes.stairs(heights, centered, fill=True, color=color, alpha=0.25, linewidth=0)
    axes.stairs(heights, centered, color=color, linewidth=1.5, label=label)
    axes.axvline(odds.mean, color=color, linestyle=":", linewidth=1.2)


def sweep_figure(sweep: Rows, theme: Theme = LIGHT) -> Figure:
    """Lines over a range of ACs, bars for a few targets, and points by challenge rating for many."""
    columns, labels = sweep.by_target(), _labels(sweep)
    as_bars = not sweep.by_ac and (len(columns) <= _MOST_BARS or any(rows[0]["cr"] is None for rows in columns))
    if as_bars and len(sweep) > 200:
        raise HitmathError("That is too many bars for one chart. Compare fewer builds or targets.")
    figure, (axes,) = _figure(theme, rows=1, height=1.6 + 0.26 * len(sweep) + 0.2 * len(columns) if as_bars else 4.4)
    if as_bars:
        _bars(axes, sweep, labels, theme)
    elif sweep.by_ac:
        _lines_by_ac(axes, sweep, labels, theme)
    else:
        _points_by_challenge(axes, sweep, labels, theme)
    return _finished(figure, theme)


def levels_figure(rows: LevelRows, theme: Theme = LIGHT) -> Figure:
    """A line for each build, with a gap where it cannot be played."""
    if len(rows.builds) > MOST_LINES:
        raise HitmathError("That is too many lines for one chart. Compare fewer builds.")
    figure, (axes,) = _figure(theme, rows=1, height=5)
    columns = rows.by_level()
    for place, label in enumerate(_labels(rows)):
        lap = place // len(theme.colors)
        axes.plot(
            [level[place]["level"] for level in columns],
            [nan if level[place]["mean_per_round"] is None else level[place]["mean_per_round"] for level in columns],
            marker="osD^vPX"[(place + lap) % 7],
            markersize=4,
            color=theme.color(place),
            linestyle=("-", "--", ":", "-.")[lap % 4],
            label=label,
        )
    shown = [level[0] for level in columns[:: len(columns) // int(theme.width * 3) + 1]]
    axes.set_xticks([row["level"] for row in shown], [f"{row['level']}\n{row['ac']:.0f}" for row in shown])
    axes.set_ylim(bottom=0)
    title = f"Mean damage a round, over {span(rows.fights, rows.rounds)}"
    _label(axes, title, "level, and below it the AC", "damage a round")
    return _finished(figure, theme)


def _labels(rows: Rows | LevelRows) -> list[str]:
    return [_short(name if name == build else f"{name} {build}") for build, name in short_names(rows).items()]


def _bars(axes: Axes, sweep: Rows, labels: list[str], theme: Theme) -> None:
    columns, step = sweep.by_target(), 0.8 / len(labels)
    for place, label in enumerate(labels):
        spots = [spot - 0.4 + step * (place + 0.5) for spot in range(len(columns))]
        bars = axes.barh(
            spots, [rows[place].mean_per_round for rows in columns], step, color=theme.color(place), label=label
        )
        axes.bar_label(bars, fmt="%.1f", padding=3, fontsize="small")
    axes.set_yticks(range(len(columns)), [_short(rows[0].target, int(theme.width * 4)) for rows in columns])
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.grid(False, axis="y")
    _label(axes, "Mean damage a round", "damage taken", "")


def _lines_by_ac(axes: Axes, sweep: Rows, labels: list[str], theme: Theme) -> None:
    targets = list(dict.fromkeys(row.target for row in sweep))
    if len(targets) * len(labels) > MOST_LINES:
        raise HitmathError("That is too many lines for one chart. Compare fewer builds or targets.")
    columns, flips = sweep.by_target(), sweep.flips()
    for place, label in enumerate(labels):
        for number, target in enumerate(targets):
            line = [rows[place] for rows in columns if rows[place].target == target]
            axes.plot(
                [row["ac"] for row in line],
                [row.mean_per_round for row in line],
                marker=".",
                color=theme.color(place if len(labels) > 1 else number),
                linestyle=("-", "--", ":", "-.")[number % 4],
                label=label if len(targets) == 1 else f"{label} vs {_short(target)}",
            )
    for ac in {flip.ac for flip in flips}:
        axes.axvline(ac - 0.5, color=theme.ink, linestyle=":", linewidth=1, alpha=0.6)
    axes.xaxis.set_major_locator(MaxNLocator(int(theme.width * 2), integer=True))
    title = "Mean damage a round (dotted: the order flips)" if flips else "Mean damage a round"
    _label(axes, title, "AC", "damage taken")


def _points_by_challenge(axes: Axes, sweep: Rows, labels: list[str], theme: Theme) -> None:
    columns = sweep.by_target()
    ratings = sorted({rows[0]["cr"] for rows in columns})
    for place, label in enumerate(labels):
        shift = 0.5 * ((place + 0.5) / len(labels) - 0.5)
        spots = [ratings.index(rows[0]["cr"]) + shift for rows in columns]
        axes.scatter(
            spots, [rows[place].mean_per_round for rows in columns], 12, theme.color(place), alpha=0.4, linewidths=0
        )
        means = [fmean(rows[place].mean_per_round for rows in columns if rows[0]["cr"] == cr) for cr in ratings]
        axes.plot(
            [spot + shift for spot in range(len(ratings))],
            means,
            marker="D",
            markersize=4,
            color=theme.color(place),
            label=label,
        )
    every = len(ratings) // int(theme.width * 2.5) + 1
    axes.set_xticks(range(0, len(ratings), every), [written_cr(cr) for cr in ratings[::every]])
    _label(axes, "Mean damage a round (a dot for each creature)", "challenge rating", "damage taken")


def _figure(theme: Theme, rows: int, height: float) -> tuple[Figure, list[Axes]]:
    figure = Figure((theme.width, height), layout="constrained", facecolor=theme.paper)
    for place in range(rows):
        axes = figure.add_subplot(rows, 1, place + 1, facecolor="none", axisbelow=True)
        axes.grid(color=theme.ink, alpha=0.15)
        axes.tick_params(colors=theme.ink, length=0)
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set(color=theme.ink, alpha=0.4)
    return figure, figure.axes


def _label(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set_title(title.replace("$", r"\$"), loc="left", fontsize="medium", fontweight="bold", wrap=True)
    axes.set(xlabel=x, ylabel=y)


def _finished(figure: Figure, theme: Theme) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    room = int(theme.width * 11)
    across = max(1, room // (max(map(_width, labels)) + 9))
    labels = [textwrap.fill(label, max(1, (room - 8) * len(label) // _width(label))) for label in labels]
    figure.legend(handles, labels, loc="outside lower left", frameon=False, ncols=across)
    texts = figure.findobj(Text)
    families = families_for("".join(text.get_text() for text in texts))
    # A name with $ in it is no formula. Wrapping pays no heed to `parse_math`, so a title escapes its own.
    for text in texts:
        text.set(color=theme.ink, fontfamily=families, parse_math=text.get_wrap())
    return figure


def _width(text: str) -> int:
    """In Latin letters, and at least one."""
    return max(1, sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text))


def _short(name: str, most: int = _LABEL) -> str:
    name = name.lstrip("_")  # A legend leaves out a label that starts with one.
    return name if _width(name) <= most else f"{name[: (most - 1) * len(name) // _width(name)]}…"


def saved(figure: Figure, path: str | PathLike[str] | None) -> Figure:
    if path is not None:
        if Path(path).suffix.lower() not in (".png", ".svg"):
            raise HitmathError(f"A chart is saved as .png or .svg, and {quote(path)} is neither.")
        try:
            figure.savefig(path, dpi=130)
        except OSError as error:
            raise HitmathError(f"Cannot write {quote(path)}: {error.strerror}.") from None
    return figure


def svg(figure: Figure) -> str:
    out = io.StringIO()
    # Text stays text, so the viewer's fonts show a name in any script, whatever glyphs Matplotlib's own font lacks.
    with rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(out, format="svg", metadata={"Date": None})
    return out.getvalue()
