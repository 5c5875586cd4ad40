"""Work that has no peer: commands, imports, fights and the server. Each row is its name, a figure and the aim."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter
from urllib.request import urlopen

from builds import full_build, twenties
from forecasts import HEROES
from timing import HITMATH, afresh, command_time, peak_megabytes, show, timed
from workloads import ATTACK, PARTY, varied

import hitmath

HIT = "hit", "2d6+4 slashing + 2d6 fire"
BUILDS = [str(build) for build in twenties(full_build, 1)[0]]
BLOCK = """\
Fen Brute {0}
Large giant, unaligned
Armor Class {1}
Hit Points {2} (8d10 + 16)
STR DEX CON INT WIS CHA
18 (+4) 12 (+1) 15 (+2) 7 (-2) 9 (-1) 7 (-2)
Damage Resistances cold; bludgeoning, piercing, and slashing from nonmagical attacks
Challenge 4 (1,100 XP)
Actions
Multiattack. The brute makes two club attacks.
Club. Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: {3} (2d8 + {4}) bludgeoning damage.
"""


def other_work():
    yield "Work", "Measured", "Aim"
    yield "Row 12a, when only `mean` is read", show(afresh(only_the_mean)), ""
    yield from commands()
    yield from large_odds()
    yield from fights()
    yield from server()
    yield from imports()


def only_the_mean():
    odds, questions = hitmath.odds, [(ATTACK.format(bonus, more), {"ac": ac}) for bonus, more, ac in varied(7, 4, 16)]
    times, _ = timed(lambda question: odds(*question).mean, questions)
    return median(times[1:])


def commands():
    plain, troll = (command_time(*HIT, "--vs", target, runs=9) for target in ("resistance (fire)", "troll"))
    yield "`hitmath hit`: memory", f"{peak_megabytes(*HIT, '--vs', 'troll'):.0f} MB", "40 MB"
    yield "`--vs troll`: added time", show(troll - plain), "20 ms"
    party = [member.format(5) for member in PARTY]
    yield "`hitmath odds`, a whole process", show(command_time("odds", *party, "--vs", "troll", runs=3)), ""
    sweep = "compare", *BUILDS, "--all", "--rounds", "3", "--csv"
    yield "`hitmath compare`, row 9a as a whole process", show(command_time(*sweep, runs=3)), ""
    yield "The same: memory", f"{peak_megabytes(*sweep):.0f} MB", "200 MB"
    lines = "".join(json.dumps(hit_request(number)) + "\n" for number in range(20_000)).encode()
    yield "`hitmath batch`: hits a second", f"{20_000 / command_time('batch', input=lines, runs=1):,.0f}", ""
    million = "forecast", "--fights", "1000000", *HEROES, "--vs", "2 ogre"
    yield "`hitmath forecast`, a million fights: memory", f"{peak_megabytes(*million):.0f} MB", "300 MB"


def hit_request(number):
    return {"op": "hit", "attack": f"2d6+{number} slashing + 2d6 fire", "target": "werewolf"}


def large_odds():
    siege = {"ac": 16, "hp": 6760, "defenses": "undead fortitude"}
    questions = {
        "`1000d6`": ("1000d6 fire", None, None),
        "`100d100`": ("100d100 fire", None, None),
        "100 attacks for 30 rounds on 6,760 HP, with Undead Fortitude": ("100x +7 to hit, 1d6 slashing", siege, 30),
        "`8d6` of each physical type against two flat resistances": (
            "+7 to hit, 8d6 bludgeoning + 8d6 piercing + 8d6 slashing",
            {"ac": 16, "defenses": "resistance 5 (weapons) and 3 (slashing)"},
            None,
        ),
    }
    odds = hitmath.odds
    times, _ = timed(lambda asked: odds(asked[0], asked[1], rounds=asked[2]).mean, questions.values())
    for name, seconds in zip(questions, times, strict=True):
        yield f"Odds of {name}", show(seconds), "2 s"


def fights():
    fight = hitmath.Fight("benchmark")
    fight.add({"name": "ogre", "hp": 10**6}, 50)

    def hits(count):
        for number in range(count):
            start = perf_counter()
            fight.hit("2d6+3 slashing", f"ogre {number % 50 + 1}")
            yield perf_counter() - start

    times = list(hits(2_200))
    yield "A hit in a new fight of 50", show(median(times[:200])), ""
    yield "The same after 2,000 actions", show(median(times[-200:])), "about the same"
    times, _ = timed(lambda entry: fight.do("amend", entry=entry, outcome="crit"), [len(times) - 400])
    yield "Amending a hit 400 actions back", show(times[0]), ""


def server():
    with subprocess.Popen([HITMATH, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as serving:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", serving.stdout.readline())[1])
            if sys.platform == "linux":
                os.sched_setaffinity(serving.pid, {min(os.sched_getaffinity(0))})
            yield "HTTP: hits a second, on one core", f"{hits_a_second(port):,.0f}", "1,000"
            chart = {"builds": BUILDS[:5], "cr": "0-30", "rounds": 3}
            urlopen(f"http://127.0.0.1:{port}/api/chart", json.dumps(chart).encode()).read()
            if sys.platform == "linux":
                peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{serving.pid}/status").read_text())[1]
                yield "The server's memory, after a sweep and a chart", f"{int(peak) / 1024:.0f} MB", "200 MB"
        finally:
            serving.terminate()


def hits_a_second(port, count=5_000):
    """One request at a time, on one connection."""
    with socket.create_connection(("127.0.0.1", port)) as connection, connection.makefile("rb") as answers:
        start = perf_counter()
        for number in range(count):
            body = json.dumps(hit_request(number))
            head = f"POST /api/hit HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Length: {len(body)}\r\n\r\n"
            connection.sendall((head + body).encode())
            status, *headers = iter(answers.readline, b"\r\n")
            assert b" 200 " in status, status
            answers.read(next(int(line[15:]) for line in headers if line.lower().startswith(b"content-length:")))
        return count / (perf_counter() - start)


def imports():
    path = Path(os.environ["HITMATH_HOME"], "brutes.txt")
    path.write_text("\n".join(BLOCK.format(n, 10 + n % 9, 30 + n, 9 + n, n) for n in range(3000)))
    yield "Importing 3,000 pasted stat blocks", show(command_time("import", path, runs=1)), "a few seconds"
    yield "`hitmath creatures`, with those", show(command_time("creatures", runs=3)), ""
