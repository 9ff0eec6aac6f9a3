#!/usr/bin/python3 -B
# SPDX-License-Identifier: MIT
"""usage: against_perf.py CPU STEP root|user...

Run each of perf_lines, or with a STEP of N every Nth, with Debian's perf and with perfmon
in one guest, and compare.
"""

import re
import shlex
import sys
from collections import defaultdict

import perf_output
from guest import HERE, TOP, Result, Run, Tap, run_all, tables
from perf_output import Record

TOLERANCE = 0.001
REFUSED = 125

# These depend on the program alone, in user mode. Tracepoints do in any mode.
EXACT = r"(instructions|branches|L1-dcache-loads|r00c0|cpu/event=0xc0.*/|\S*faults)"
METRICS = {
    "skylake": {"$metric": "IpBranch", "$group": "TopdownL1"},
    "zen": {"$metric": "branch_misprediction_ratio", "$group": "l2_cache"},
}


def is_exact(record: Record, line: str) -> bool:
    suffix = "(:u)?" if "--all-user" in line or "}:u" in line else ":?u"
    return bool(
        re.fullmatch(
            f"{EXACT}{suffix}|L1-dcache-loads|mine.*|syscalls:.*", record.event
        )
    )


def name_of(record: Record, line: str) -> str:
    """Return the event's name, without a :u where Documentation/perf.md says that it differs."""
    names = r"cs|context-switches|(cpu-)?migrations|L1-.*"
    if "}:u" in line:
        names = ".*"
    elif not re.search(r" -(x|j|-json|-field)", line):
        names += r"|.*-clock|.*_time"
    return re.sub(rf"^({names}):u$", r"\1", record.event)


def identity(record: Record, line: str) -> tuple[str, ...]:
    """Return what must be the same in both tools' lines, whatever their numbers are."""
    return (
        re.sub(r"\d+\.\d+", "interval", record.time),
        re.sub(r"-\d+$", "-tid", record.place),
        name_of(record, line),
        record.unit,
        record.cgroup,
    )


def shapes(records: list[Record], line: str) -> dict[tuple[str, ...], tuple[str, str]]:
    """Return the layout and the metric's unit of each line, in order."""
    found: dict[tuple[str, ...], tuple[str, str]] = {}
    for record in records:
        # perf's JSON has 0 for a metric that it lacks, with any unit.
        unit = (
            re.sub(r"^[KMG]/sec", "/sec", record.metric_unit) if record.metric else ""
        )
        if record.value is not None:
            found.setdefault(identity(record, line), (record.layout, unit))
    return found


def compare_shapes(
    kind: str, line: str, ours: list[Record], perfs: list[Record]
) -> str | None:
    our, their = shapes(ours, line), shapes(perfs, line)
    common = [key for key in our if key in their]
    if not common:
        return "no line is in both"
    if kind != "some" and our.keys() != their.keys():
        return f"only one has {our.keys() ^ their.keys()}"
    # Threads that did equal work may come in either order, and so may a pattern's matches.
    if (
        kind != "some"
        and not re.search(r"--per-thread|\*", line)
        and list(our) != list(their)
    ):
        return "the order differs"
    for key in common:
        if our[key][0] != their[key][0] or (kind != "some" and our[key] != their[key]):
            return f"{key} has {our[key]}, and in perf {their[key]}"
    return None


def totals(records: list[Record], line: str) -> dict[tuple[str, ...], float]:
    sums: dict[tuple[str, ...], float] = defaultdict(float)
    for record in records:
        if (
            is_exact(record, line)
            and record.value is not None
            and record.percent == 100
        ):
            sums[identity(record, line)] += record.value
    return sums


def compare_counts(
    line: str, ours: list[Record], perfs: list[Record]
) -> tuple[str | None, float]:
    our, their = totals(ours, line), totals(perfs, line)
    if not their or our.keys() != their.keys():
        return f"the exact events are {list(our)}, and in perf {list(their)}", 0
    worst = max(abs(our[key] - their[key]) / max(their[key], 1) for key in their)
    return (f"the counts differ by {worst:.3%}" if worst > TOLERANCE else None), worst


def check_refusal(line: str, ours: Result) -> str | None:
    manual = (TOP / "Documentation/perf.md").read_text()
    table = manual.split("\n## What is refused")[1].split("\n## ")[0]
    cells = [row.split("|")[1] for row in table.splitlines() if row.startswith("| ")]
    words = set(re.split(r"[ ,]", " ".join(shlex.split(line)))) | set(
        re.findall(r":\w\b", line)
    )
    if ours.status != REFUSED:
        return f"the status is {ours.status}"
    if "is not supported" in ours.output and ours.output.count("\n") != 1:
        return "the refusal is not one line"
    for example in re.findall("`([^`]+)`", " ".join(cells)):
        if example == line or (
            not example.startswith("perf stat") and set(example.split()) <= words
        ):
            return None
    return "the manual does not list it"


def judge(
    kind: str, line: str, user: str, ours: Result, perfs: Result
) -> tuple[str | None, float]:
    """Return what is wrong, if anything, and how far the exact counts are apart."""
    if kind == "refused":
        return check_refusal(line, ours), 0
    # For a user, perf goes on without an event that needs privilege, and we refuse it.
    if user == "user" and (
        perfs.status or "<not supported>" in perfs.output and "/" in line
    ):
        return (None if ours.status == REFUSED else "only perf has failed"), 0
    if ours.status or perfs.status:
        return f"the status is {ours.status}, and perf's {perfs.status}", 0
    if kind == "runs":
        return (None if ours.output.strip() else "it has printed nothing"), 0
    try:
        records = [perf_output.read(result.output, line) for result in (ours, perfs)]
    except (ValueError, KeyError, IndexError) as error:
        return f"a line cannot be read: {error!r}", 0
    fault = compare_shapes(kind, line, *records)
    return (fault, 0) if fault or kind != "exact" else compare_counts(line, *records)


def main(cpu: str, step: str, *users: str) -> None:
    text = (HERE / "perf_lines").read_text()
    for variable, name in METRICS[cpu].items():
        text = text.replace(variable, name)
    lines = re.findall(r"^(\w+)\t(.*)", text, re.MULTILINE)[:: int(step)]
    runs = [
        Run(tool, user, line)
        for user in users
        for kind, line in lines
        for tool in ("perfmon", "perf")
        if (tool, kind) != ("perf", "refused")
    ]
    results = run_all(cpu, tables(cpu, of_debians_perf=True), runs)

    tap = Tap()
    worst = 0.0
    for user in users:
        for kind, line in lines:
            ours = results[Run("perfmon", user, line)]
            perfs = results.get(Run("perf", user, line), Result(0, ""))
            fault, apart = judge(kind, line, user, ours, perfs)
            worst = max(worst, apart)
            tap.check(
                f"{user}: {line}", fault, "perfmon:", ours.output, "perf:", perfs.output
            )
    print(f"# {len(lines)} lines; exact counts are at most {worst:.4%} apart")
    tap.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
