# SPDX-License-Identifier: MIT
"""One reader for what "perf stat" and "perfmon stat" print: -x, -j, and the text's counts.

It follows perf-stat(1), and is told the options, never the tool.
"""

import json
import re
import shlex
from dataclasses import dataclass

AGGREGATES = ("core", "die", "socket", "node")
TEXT_LINE = re.compile(
    r"\s*([\d,.]+|<not \w+>) +(?:(msec|ns|Joules) +)?([\w/:=,.-]+) *(#.*?)?(\(\d+\.\d+%\))? *"
)


@dataclass
class Record:
    """One line. One that has only a further metric has no event."""

    time: str = ""
    place: str = ""
    value: float | None = None
    unit: str = ""
    event: str = ""
    cgroup: str = ""
    percent: float = 100
    metric: float | None = None
    metric_unit: str = ""
    layout: str = ""


def number(text: str) -> float | None:
    return None if not text or text.startswith("<not ") else float(text)


def layout_of(field: object) -> str:
    """Describe a value by its type and its decimals."""
    return re.sub(r"\d", "0", re.sub(r"^ *\d+", "N", str(field)))


def read_json(line: str) -> Record:
    fields = json.loads(line, parse_float=str)
    places = [
        key
        for key in ("cpu", "thread", "aggregate-number", *AGGREGATES)
        if key in fields
    ]
    has_metric = fields["metric-unit"] not in ("", "(null)")
    return Record(
        time=fields.get("interval", ""),
        place=" ".join(str(fields[key]) for key in places),
        value=number(fields.get("counter-value", "")),
        unit=fields.get("unit", ""),
        event=fields.get("event", ""),
        cgroup=fields.get("cgroup", ""),
        percent=float(fields.get("pcnt-running", 100)),
        metric=float(fields["metric-value"]) if has_metric else None,
        metric_unit=fields["metric-unit"] if has_metric else "",
        layout=re.sub(r'(" : )("?)[^",}]*', r"\1\2", line),
    )


def read_csv(line: str, separator: str, words: list[str]) -> Record:
    fields = line.split(separator)
    record = Record(metric=number(fields[-2]), metric_unit=fields[-1])
    if "-I" in words and re.fullmatch(r" +(\d+\.\d{9}|summary)", fields[0]):
        record.time = fields.pop(0).strip()
    if any(f"--per-{part}" in words for part in AGGREGATES):
        record.place = f"{fields.pop(0)} {fields.pop(0)}"
    elif {"-A", "-aA", "--no-aggr", "--per-thread"} & set(words):
        record.place = fields.pop(0)
    if not any(fields[:-2]):
        return record

    value, record.unit, record.event, *rest = fields[:-2]
    record.value = number(value)
    record.cgroup = rest.pop(0) if "-G" in words else ""
    variance = rest.pop(0) if "-r" in words else ""
    runtime, percent = rest
    record.percent = float(percent)
    if record.value is not None:
        record.layout = " ".join(
            map(layout_of, (value, variance, int(runtime), percent))
        )
    return record


def read_text(line: str) -> Record | None:
    match = TEXT_LINE.fullmatch(re.sub(r"\( \+-.*?\)", "", line))
    if not match or match[3] in ("seconds", "ns", "msec"):
        return None
    return Record(
        value=number(match[1].replace(",", "")),
        unit=match[2] or "",
        event=match[3],
        percent=float(match[5].strip("(%)")) if match[5] else 100,
    )


def separator_of(words: list[str]) -> str:
    for word, following in zip(words, [*words[1:], ""]):
        if match := re.fullmatch(r"(?:-x|--field-separator=)(.*)", word):
            return (match[1] or following).replace("\\t", "\t")
    return ""


def read(output: str, command: str) -> list[Record]:
    """Read the output of a command line. A malformed line of -x or -j is an error."""
    words = shlex.split(command)
    separator = separator_of(words)
    lines = [
        line
        for line in output.splitlines()
        if line and not re.match(r"#|Events (en|dis)abled$|job: Terminated$", line)
    ]
    if separator:
        return [read_csv(line, separator, words) for line in lines]
    if {"-j", "--json-output"} & set(words):
        return [read_json(line) for line in lines]
    return [record for record in map(read_text, lines) if record]
