"""Time hitmath beside its peers, and check that the answers agree.

python bench/run.py          both tables
python bench/run.py 3 8a     only those rows of the first
"""

import compileall
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from features import other_work
from timing import best, forget_everything, show
from workloads import workloads

import hitmath


def beside_peers(wanted):
    print("| Work | hitmath | All caches empty | Peer | Ratio | Required | dyce |\n|---|--:|--:|--:|--:|--:|--:|")
    for workload in workloads():
        if wanted and workload.name.split(".")[0] not in wanted:
            continue
        cold, _ = best(workload.ours, forget_everything, seconds=0.3)
        ours, answer = best(workload.ours, runs=5)
        times = {}
        for name, work in workload.peers.items():
            times[name], theirs = best(work)
            if workload.compared and not np.allclose(answer, theirs, rtol=1e-9, atol=1e-9):
                sys.exit(f"{workload.name}: hitmath and {name} disagree.")
        peer = next(iter(times))
        each = {name: show(time / workload.calls) for name, time in (times | {"ours": ours, "cold": cold}).items()}
        ratio = times[peer] / ours
        required = f"{workload.required}x{' MISSED' * (ratio < workload.required)}"
        cells = workload.name, each["ours"], each["cold"], f"{peer} {each[peer]}", f"{ratio:,.1f}x", required
        print(f"| {' | '.join(cells)} | {each.get('dyce', '')} |", flush=True)


if __name__ == "__main__":
    compileall.compile_dir(Path(hitmath.__file__).parent, quiet=1)  # As an install does.
    with tempfile.TemporaryDirectory() as os.environ["HITMATH_HOME"]:
        beside_peers(sys.argv[1:])
        if not sys.argv[1:]:
            print("\n| Work | Measured | Aim |\n|---|--:|--:|")
            for row in other_work():
                print(f"| {' | '.join(row)} |", flush=True)
