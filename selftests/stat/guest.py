# SPDX-License-Identifier: MIT
"""Running command lines with perf and with perfmon in one guest, and reporting in TAP."""

import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent

# These have each processor's newest tables, and those of Debian's perf.
FOLDERS = {
    "skylake": ("skylake", "skylake"),
    "zen": ("amdzen4", "amdzen3"),
    "sapphire-rapids": ("sapphirerapids", "sapphirerapids"),
    "alder-lake": ("alderlake",),
    "lunar-lake": ("lunarlake",),
}


@dataclass(frozen=True)
class Run:
    """A line for the shell, in which "perf" is the tool."""

    tool: str
    user: str
    line: str


@dataclass
class Result:
    status: int
    output: str


def tables(cpu: str, of_debians_perf: bool) -> Path:
    """Return the folder of the processor's tables: the newest, or perf 6.1's."""
    command = [str(TOP / "scripts/events"), *["linux-source-6.1"][:of_debians_perf]]
    root = subprocess.check_output(command, text=True).strip()
    return Path(root) / FOLDERS[cpu][of_debians_perf]


def run_all(cpu: str, folder: Path, runs: list[Run]) -> dict[Run, Result]:
    """Take the runs in order, with perfmon's tables from the folder."""
    with tempfile.TemporaryDirectory() as tmp:
        script = Path(tmp, "runs")
        script.write_text(
            "".join(
                f"take {n} {run.tool} {run.user} {shlex.quote(run.line)}\n"
                for n, run in enumerate(runs)
            )
        )
        files = [
            "/usr/bin/perf=/real/perf",
            f"{folder.parent}/mapfile.csv=/tables/mapfile.csv",
            f"{folder}=/tables/{folder.name}",
            str(script),
            str(HERE / "both_tools.sh"),
        ]
        subprocess.run(
            [str(TOP / "selftests/qemu/run"), "--no-build", "--exact", "--cpu", cpu]
            + ["--append", "norandmaps", "--timeout", "3000", "--output", f"{tmp}/out"]
            + [word for file in files for word in ("--add", file)]
            + ["--", "both_tools.sh"],
            check=True,
        )
        return {
            run: Result(
                int(Path(tmp, f"out/{n}.status").read_text()),
                Path(tmp, f"out/{n}").read_text(),
            )
            for n, run in enumerate(runs)
        }


class Tap:
    def __init__(self) -> None:
        self.count = 0
        self.failed = False

    def check(self, name: str, fault: str | None, *details: str) -> None:
        """Report a case, which has passed if there is no fault."""
        self.count += 1
        self.failed |= bool(fault)
        for line in "\n".join([fault, *details]).splitlines() if fault else []:
            print("#", line)
        print("not ok" if fault else "ok", self.count, name.replace("#", "\\#"))

    def finish(self) -> None:
        print(f"1..{self.count}")
        sys.exit(self.failed)
