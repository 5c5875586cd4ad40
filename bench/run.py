"""Time hitmath beside its peers, check that the answers agree, and print the tables of docs/speed.md.

python bench/run.py              every row
python bench/run.py 3 8 9b 14    only those rows
python bench/run.py other        only the work that has no peer
"""

import compileall
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # One core, as the peers have. NumPy reads it on import.

import numpy as np
from features import other_work
from forecasts import FIGHTS, FORECASTS, baseline, run_forecast
from timing import afresh, show, timed
from workloads import ROWS, run_ours
from yipe import Unavailable

import hitmath

PROCESSES = 3


def beside_peers(rows):
    yield "Work", "hitmath", "First call", "Peer", "Ratio", "Required", "Fastest peer", "Ratio"
    for row in rows:
        workload = ROWS[row]()
        try:
            peers = {name: peer() for name, peer in workload.peers.items()}
        except Unavailable as reason:
            print(f"Row {row} is skipped: {reason}", file=sys.stderr)
            continue
        runs = [afresh(run_ours, row) for _ in range(PROCESSES)]
        check(row, workload, runs[0][1], peers)
        ours = median(time for times, _ in runs for time in times[1:])
        first = median(times[0] for times, _ in runs)
        theirs = {name: median(times[1:]) for name, (times, _) in peers.items()}
        named, fastest = (
            (f"{name} {show(theirs[name])}", ratio(theirs[name] / ours))
            for name in (next(iter(theirs)), min(theirs, key=theirs.get))
        )
        required = verdict(next(iter(theirs.values())) / ours, workload.required)
        yield f"{row}. {workload.name}", show(ours), show(first), *named, required, *fastest


def check(row, workload, answers, peers):
    for name, (_, theirs) in peers.items():
        if workload.compared and not np.allclose(answers, theirs, rtol=1e-9, atol=1e-9):
            sys.exit(f"Row {row}: hitmath and {name} disagree.")
    figure = answers[0][2] if isinstance(answers[0], list) else answers[0]
    if workload.known is not None and not np.isclose(figure, workload.known, rtol=1e-9, atol=1e-9):
        sys.exit(f"Row {row}: hitmath gives {figure}, where {workload.known} is known.")


def forecasts(rows):
    yield "Work", "hitmath", "Fights a second", "Baseline", "Ratio", "Required", "100 fights (aim: 300 ms)"
    times, bare_wins = timed(baseline, range(PROCESSES))
    bare = median(times)
    for row in rows:
        name, required, *_ = FORECASTS[row]
        times, wins = zip(*(afresh(run_forecast, row, seed) for seed in range(PROCESSES)), strict=True)
        # Sampling alone leaves a standard error of 0.0012 in this difference.
        if row == "13" and abs(np.mean(wins) - np.mean(bare_wins)) > 0.005:
            sys.exit(
                f"Row 13: hitmath wins {np.mean(wins):.4f} of its fights, and the baseline {np.mean(bare_wins):.4f}."
            )
        ours, hundred = median(times), median(afresh(run_forecast, row, seed, 100)[0] for seed in range(PROCESSES))
        beside = show(bare), ratio(bare / ours), verdict(bare / ours, required)
        yield f"{row}. {name}", show(ours), f"{FIGHTS / ours:,.0f}", *beside, show(hundred)


def ratio(times):
    return f"{times:,.0f}x" if times >= 20 else f"{times:.1f}x" if times >= 2 else f"{times:.2f}x"


def verdict(reached, required):
    return f"{required}x" if reached >= required else f"{required}x, missed"


def print_table(rows):
    head = next(rows)
    print(f"| {' | '.join(head)} |\n|---|{'--:|' * (len(head) - 1)}")
    for cells in rows:
        print(f"| {' | '.join(cells)} |", flush=True)
    print()


def main(wanted):
    def chosen(rows):
        return [row for row in rows if not wanted or {row, row.rstrip("ab")} & wanted]

    known = [*ROWS, *FORECASTS, "other"]
    if unknown := wanted - {*known, *(row.rstrip("ab") for row in known)}:
        sys.exit(f"There is no row {min(unknown)}. The rows are {', '.join(known)}.\n\n{__doc__}")
    compileall.compile_dir(Path(hitmath.__file__).parent, quiet=1)  # As an install does.
    if rows := chosen(ROWS):
        print_table(beside_peers(rows))
    if rows := chosen(FORECASTS):
        print_table(forecasts(rows))
    if chosen(["other"]):
        print_table(other_work())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["HITMATH_HOME"]:
        main(set(sys.argv[1:]))
