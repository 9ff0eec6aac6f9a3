#!/usr/bin/python3 -B
# SPDX-License-Identifier: MIT
"""usage: table_metrics.py newest|perf CPU

Every metric of perf's tables has a value on a steady loop, or says what it lacks. With the
newest tables, all that can be had are counted in one run. With the tables of Debian's perf,
each has a run of its own with both tools, and the values must agree.
"""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import perf_output
from guest import Result, Run, Tap, run_all, tables

TOLERANCE = 0.02

# Rounds of the loop. The short one gives some 30 turns to events that do not fit at once.
SHORT, LONG = 5_000, 100_000

# Each is a cause that lies with the machine, or with a unit that is not driven.
LACKS = (
    r"has no PMU|has no event or term|does not drive|divides by a count of 0|"
    r"counts for the whole machine|wrong unit of energy"
)


def names_in(folder: Path) -> list[str]:
    rows = [
        row for file in folder.glob("*.json") for row in json.loads(file.read_text())
    ]
    return sorted(row["MetricName"] for row in rows if "MetricName" in row)


def command(metrics: str, rounds: int) -> str:
    """Leave out the program's start, which is not steady.

    On the program's own CPU, perf would read the clock only after a time slice of that.
    """
    return f"taskset 3 perf stat -j -D 5 -M {metrics} job steady {rounds}"


def records_in(result: Result) -> list[perf_output.Record]:
    lines = "\n".join(re.findall(r"^\{.*\}$", result.output, re.MULTILINE))
    return perf_output.read(lines, "-j")


def value_in(result: Result, name: str) -> float | None:
    for record in records_in(result):
        if record.metric_unit.split("  ")[-1].strip() == name:
            return record.metric
    return None


def lack_in(result: Result, name: str) -> str | None:
    match = re.search(
        rf"\b{name}(?: is left out| has no value)?: .*?({LACKS})", result.output
    )
    return match[1] if match else None


def report(cpu: str, lacks: list[str], total: int) -> None:
    causes = ", ".join(f"{lacks.count(cause)} {cause}" for cause in sorted(set(lacks)))
    print(f"# {cpu}: {total - len(lacks)} of {total} metrics have a value; {causes}")


def all_at_once(cpu: str, tap: Tap) -> None:
    folder = tables(cpu, of_debians_perf=False)
    usable = Run("perfmon", "root", "perf list --names metric >usable; cat usable")
    listed = Run("perfmon", "root", "perf list --all metric")
    run = Run("perfmon", "root", command("$(tr '\\n' , <usable)", 2 * SHORT))
    results = run_all(cpu, folder, [usable, listed, run])

    names, lacks = names_in(folder), []
    for name in names:
        entry = re.search(
            rf"^{name}\b.*\n( .*\n)*", results[listed].output, re.MULTILINE
        )
        why = (
            re.sub(r"\s+", " ", entry[0]).partition("Not supported:")[2]
            if entry
            else ""
        )
        lack = lack_in(Result(0, f"{name}: {why}"), name) or lack_in(results[run], name)
        has_value = value_in(results[run], name) is not None
        lacks += [lack] if lack else []
        tap.check(
            name, None if has_value != bool(lack) else f"no value, and no cause: {why}"
        )
    report(cpu, lacks, len(names))


@dataclass
class Comparison:
    """One metric, from both tools."""

    name: str
    ours: Result
    perfs: Result

    def values(self) -> tuple[float | None, float | None]:
        return value_in(self.ours, self.name), value_in(self.perfs, self.name)

    def apart(self) -> float:
        our, their = self.values()
        if our is None or their is None:
            return 0.0
        return abs(our - their) / (abs(their) or 1)

    def is_estimate(self) -> bool:
        return any(record.percent != 100 for record in records_in(self.perfs))


def compare(cpu: str, names: list[str], rounds: int) -> dict[str, Comparison]:
    runs = {
        name: [Run(tool, "root", command(name, rounds)) for tool in ("perfmon", "perf")]
        for name in names
    }
    folder = tables(cpu, of_debians_perf=True)
    results = run_all(cpu, folder, [run for pair in runs.values() for run in pair])
    return {
        name: Comparison(name, results[ours], results[perfs])
        for name, (ours, perfs) in runs.items()
    }


def against_perf(cpu: str, tap: Tap) -> None:
    names = names_in(tables(cpu, of_debians_perf=True))
    found = compare(cpu, names, SHORT)

    # Where events take turns, both tools estimate, and the program's exit falls into one
    # turn. A formula that subtracts near-equal counts magnifies that. The long loop
    # dilutes it, and does nothing for a wrong formula or event.
    rough = [
        name
        for name, both in found.items()
        if both.apart() > TOLERANCE and both.is_estimate()
    ]
    if rough:
        print("# judged on the long loop:", *rough)
        found |= compare(cpu, rough, LONG)

    lacks = []
    for name, both in found.items():
        our, their = both.values()
        lack, fault = lack_in(both.ours, name), None
        if our is None and lack:
            lacks.append(lack)
        elif our is None or their is None or both.apart() > TOLERANCE:
            fault = f"the value is {our}, and perf's {their}"
        label = f"{name}: {lack}" if our is None else f"{name}: {our} and {their}"
        tap.check(
            label, fault, "perfmon:", both.ours.output, "perf:", both.perfs.output
        )
    report(cpu, lacks, len(names))
    worst = max(both.apart() for both in found.values())
    print(f"# they are at most {worst:.2%} from perf's")


def main(which: str, cpu: str) -> None:
    tap = Tap()
    {"newest": all_at_once, "perf": against_perf}[which](cpu, tap)
    tap.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
