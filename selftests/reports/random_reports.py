#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""usage: random_reports.py ROUNDS

Give "perfmon merge" and "perfmon diff" reports that are damaged at random, and
counts right at the gate's limit. The seed is fixed.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

REGRESSION = 1
REFUSED = 125
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
ODD_NUMBERS = [0, -1, 1, 0.5, 2**32, 2**63 - 1, -(2**63), 2**64, 1e-30, 1e30, 1e308]
ODD_VALUES: list[object] = [*ODD_NUMBERS, None, True, "", "\x1b\x9b", "%n", [], [1], {}]

rng = random.Random(1)


def perfmon(*words: str | Path, given: bytes = b"") -> tuple[int, str]:
    """Return the status and stdout, having checked what holds for any input."""
    run = subprocess.run(
        ["perfmon", *words], input=given, capture_output=True, check=False
    )
    out, err = run.stdout.decode(), run.stderr.decode()
    what = f"{words} on {given!r}: status {run.returncode}: {err}"
    assert run.returncode in (0, REGRESSION, REFUSED), what
    assert err.count("\n") == bool(run.returncode), what
    assert "out of memory" not in err and not CONTROL.search(out + err), what
    assert not re.search(r"[ +-](nan|inf)\b", out), what
    if out and "--json" in words:
        json.loads(out)
    return run.returncode, out


def stat_report(*counts: dict[str, Any]) -> dict[str, Any]:
    header = {"type": "total", "target": "a", "pmu": "P", "notes": [], "runs": 1}
    return {**header, "elapsed": 1, "counts": [{"share": 1, **c} for c in counts]}


def samples() -> list[bytes]:
    """Return whole files of every kind, with every field that the readers know."""
    clock = {"event": "task-clock", "count": 5, "scale": 1e-6, "count_unit": "msec"}
    stat = stat_report({**clock, "core": 1}, {"event": "e", "count": 7, "cgroup": "a"})
    stat["metrics"] = [{"name": "ipc", "value": 1.5, "unit": "%"}]
    region = {"name": "r", "calls": 2, "passes": 2, "short_passes": 0}
    figures = {
        "time": {"total": 1.5, "stddev": 0.5},
        "counts": [{"event": "instructions", "count": 9, "stddev": 1.5}],
    }
    whose = {"program": "a", "host": "h", "pid": 1, "rank": 0, "started": "", "pmu": ""}
    marks = {"type": "marks", "version": 1, "notes": ["n"], **whose}
    marks["regions"] = [{**region, **figures}]

    files = [json.dumps(report).encode() for report in (stat, marks)]
    for both in (files[0] * 2, files[1] + json.dumps({**marks, "rank": 2}).encode()):
        files.append(perfmon("merge", "--json", "-", given=both)[1].encode())
    release = Path(__file__).parent / "release"
    return files + [path.read_bytes() for path in sorted(release.glob("*.json"))]


def places(node: Any) -> Iterator[tuple[Any, Any]]:
    """Yield the container and the key of every value below a node."""
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


def damage_fields(file: bytes) -> bytes:
    report = json.loads(file.splitlines()[-1])
    for _ in range(rng.randint(1, 2)):
        parent, key = rng.choice(list(places(report)))
        how = rng.randrange(5)
        if how == 0:
            del parent[key]
        elif how == 1 and isinstance(parent, list):
            parent.append(parent[key])
        elif how > 2 and isinstance(parent[key], int | float):
            parent[key] = rng.choice(ODD_NUMBERS)
        else:
            parent[key] = json.loads(json.dumps(rng.choice(ODD_VALUES)))
    return json.dumps(report).encode()


def damage_bytes(file: bytes) -> bytes:
    start = rng.randrange(len(file))
    rest = file[start + rng.choice([0, 1, 1, 20, len(file)]) :]
    return file[:start] + rng.randbytes(rng.randrange(3)) + rest


def damaged_files(rounds: int, old: Path) -> None:
    files = samples()
    statuses = set()
    for _ in range(rounds):
        file = rng.choice(files)
        old.write_bytes(file)
        bad = rng.choice([damage_fields, damage_fields, damage_bytes])(file)
        form: list[str] = rng.choice([["--json"], []])
        pair: list[str | Path] = rng.choice([[old, "-"], ["-", old]])
        options = form + ["--per-call"] * rng.randrange(2)
        statuses.add(perfmon("diff", "--fail-above=1", *options, *pair, given=bad)[0])
        assert perfmon("merge", *form, "-", given=bad)[0] != REGRESSION
    assert {0, REFUSED} <= statuses, "the damage is too slight, or too great"


def counts_at_the_limit(rounds: int, old: Path) -> None:
    for _ in range(rounds):
        before = rng.getrandbits(rng.choice([8, 32, 54, 62]))
        millionths = rng.randrange(10 ** rng.randint(1, 8))
        limit = f"--fail-above={millionths // 10**6}.{millionths % 10**6:06}%"
        excess = rng.randrange(2)
        after = before + before * millionths // 10**8 + excess
        old.write_text(json.dumps(stat_report({"event": "e", "count": before})))
        new = json.dumps(stat_report({"event": "e", "count": after})).encode()
        status, out = perfmon("diff", "--json", limit, old, "-", given=new)
        assert status == excess * REGRESSION, (before, after, limit)
        assert json.loads(out)["changes"][-1]["change"] == after - before


def main() -> None:
    tests: list[Callable[[int, Path], None]] = [damaged_files, counts_at_the_limit]
    print(f"1..{len(tests)}")
    for number, test in enumerate(tests, 1):
        with tempfile.TemporaryDirectory() as directory:
            test(int(sys.argv[1]), Path(directory, "old.json"))
        print(f"ok {number} {test.__name__}")


main()
