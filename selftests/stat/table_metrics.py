#!/usr/bin/python3 -B
# SPDX-License-Identifier: MIT
"""usage: table_metrics.py newest|perf CPU [STEP]

Every metric of perf's tables has a value on a steady loop, or says what it lacks. With the
newest tables, all that can be had are counted in one run. With the tables of Debian's perf,
each has a run of its own with both tools, and the values must agree; with a STEP of N, only
every Nth has. That perf cannot work out a hybrid's metrics.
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

# Each is a cause that lies with the machine, or with the tables.
LACKS = (
    r"has no PMU|has no event or term|divides by a count of 0|"
    r"counts for the whole machine|wrong unit of energy|only samples give"
)


# On a hybrid, this CPU is of each kind.
KIND_CPUS = {"cpu_core": 0, "cpu_atom": 1}


@dataclass(frozen=True, order=True)
class Metric:
    """A metric of the tables, and on a hybrid the kind of core that it is for."""

    name: str
    kind: str

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}/" if self.kind else self.name


def metrics_in(folder: Path) -> list[Metric]:
    rows = [
        row for file in folder.glob("*.json") for row in json.loads(file.read_text())
    ]
    return sorted(
        Metric(row["MetricName"], row["Unit"] if row.get("Unit") in KIND_CPUS else "")
        for row in rows
        if "MetricName" in row
    )


def command(options: str, rounds: int, kinds: list[str]) -> str:
    """Leave out the program's start, which is not steady.

    On the program's own CPU, perf would read the clock only after a time slice of that.
    """
    work = " ".join(f"cpu {KIND_CPUS[kind]} steady {rounds}" for kind in kinds if kind)
    return f"taskset 3 perf stat -D 5 {options} job {work or f'steady {rounds}'}"


def records_in(result: Result) -> list[perf_output.Record]:
    # After a part of the slots, perf 6.1 puts half of another object on the line.
    lines = "\n".join(re.findall(r"^\{.*?\}", result.output, re.MULTILINE))
    return perf_output.read(lines, "-j")


def value_in(result: Result, name: str) -> float | None:
    for record in records_in(result):
        if record.metric_unit.split("  ")[-1].strip() == name:
            return record.metric
    return None


def lack_in(result: Result, name: str) -> str | None:
    match = re.search(
        rf"\b{re.escape(name)}(?: is left out| has no value)?: .*?({LACKS})",
        result.output,
    )
    return match[1] if match else None


def report(cpu: str, lacks: list[str], total: int) -> None:
    causes = ", ".join(f"{lacks.count(cause)} {cause}" for cause in sorted(set(lacks)))
    print(f"# {cpu}: {total - len(lacks)} of {total} metrics have a value; {causes}")


def listed_lack(listing: str, metric: Metric) -> str:
    """Return what "perfmon list" says that the tables' metric lacks."""
    where = f"  on {metric.kind}" if metric.kind else ""
    entry = re.search(
        rf"^{metric.name}\b{where}.*\n( .*\n)*",
        listing.partition("perf's metrics:")[2],
        re.MULTILINE,
    )
    text = re.sub(r"\s+", " ", entry[0]) if entry else ""
    return text.partition("Not supported:")[2]


def all_at_once(cpu: str, tap: Tap) -> None:
    folder = tables(cpu, of_debians_perf=False)
    metrics = metrics_in(folder)
    kinds = sorted({metric.kind for metric in metrics})
    options = "--json -M $(tr '\\n' , <usable)"
    usable = Run("perfmon", "root", "perf list --names metric >usable; cat usable")
    listed = Run("perfmon", "root", "perf list --all metric")
    run = Run("perfmon", "root", command(options, 2 * SHORT, kinds))
    results = run_all(cpu, folder, [usable, listed, run])
    if results[run].status:
        sys.exit(results[run].output)

    found = json.loads(results[run].output)
    values = {row["name"] for row in found["metrics"] if row["value"] is not None}
    notes = Result(0, "\n".join(found["notes"]))
    lacks = []
    for metric in metrics:
        name, why = str(metric), listed_lack(results[listed].output, metric)
        lack = lack_in(Result(0, f"{name}: {why}"), name) or lack_in(notes, name)
        lacks += [lack] if lack else []
        is_right = (name in values) != bool(lack)
        tap.check(name, None if is_right else f"no value, and no cause: {why}")
    report(cpu, lacks, len(metrics))


@dataclass
class Comparison:
    """One metric, from both tools."""

    metric: Metric
    ours: Result
    perfs: Result

    def values(self) -> tuple[float | None, float | None]:
        name = self.metric.name
        return value_in(self.ours, name), value_in(self.perfs, name)

    def apart(self) -> float:
        our, their = self.values()
        if our is None or their is None:
            return 0.0
        return abs(our - their) / (abs(their) or 1)

    def is_estimate(self) -> bool:
        return any(record.percent != 100 for record in records_in(self.perfs))


def compare(cpu: str, metrics: list[Metric], rounds: int) -> dict[Metric, Comparison]:
    runs = {
        metric: [
            Run(tool, "root", command(f"-j -M {metric}", rounds, []))
            for tool in ("perfmon", "perf")
        ]
        for metric in metrics
    }
    folder = tables(cpu, of_debians_perf=True)
    results = run_all(cpu, folder, [run for pair in runs.values() for run in pair])
    return {
        metric: Comparison(metric, results[ours], results[perfs])
        for metric, (ours, perfs) in runs.items()
    }


def against_perf(cpu: str, step: int, tap: Tap) -> None:
    names = metrics_in(tables(cpu, of_debians_perf=True))[::step]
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
        lack, fault = lack_in(both.ours, name.name), None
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


def main(which: str, cpu: str, step: str = "1") -> None:
    tap = Tap()
    if which == "newest":
        all_at_once(cpu, tap)
    else:
        against_perf(cpu, int(step), tap)
    tap.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
