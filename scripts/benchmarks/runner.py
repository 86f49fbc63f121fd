"""Runs the benchmark programs under a tool. Rounds are interleaved, and the best one counts."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Tool:
    """What goes before the program on the command line, and into its environment."""

    prefix: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)


Row = tuple[str, ...]
Times = dict[str, float]
PATIENCE_SECONDS = 120


@dataclass
class Runner:
    build: Path
    scratch: Path
    rounds: int
    driver_variables: Mapping[str, str]
    device: str = ""

    @property
    def output(self) -> Path:
        """Where tools write. It is emptied before each run."""
        return self.scratch / "output"

    def clshim(self, *arguments: str) -> Tool:
        return Tool((str(self.build / "bin/clshim"), *arguments, "--"))

    def run(self, tool: Tool, program: str, *arguments: str, cold: bool = False,
            check: bool = True) -> float:
        """Returns the seconds that the whole process took. `program` may be a whole path."""
        shutil.rmtree(self.output, ignore_errors=True)
        self.output.mkdir()
        variables = {**os.environ, **self.driver_variables, **tool.variables}
        variables.pop("OCL_ICD_FILENAMES", None)
        variables["XDG_CACHE_HOME"] = str(self.output if cold else self.scratch / "cache")
        command = [*tool.prefix, str(self.build / "programs" / program), *arguments]
        start = time.perf_counter()
        done = subprocess.run(command, env=variables, capture_output=True, check=False,
                              timeout=PATIENCE_SECONDS)
        seconds = time.perf_counter() - start
        if check and done.returncode != 0:
            raise RuntimeError(f"{command} failed:\n{done.stderr.decode(errors='replace')}")
        return seconds

    def workloads(self, tool: Tool, pattern: str, cold: bool = False) -> Times:
        """Nanoseconds for each pass of one thread, by the workload's name.

        A paired workload also gives the time of its other half, as "direct".
        """
        results = self.scratch / "results.json"
        self.run(tool, "workloads", f"--benchmark_filter={pattern}", f"--benchmark_out={results}",
                 cold=cold)
        report = json.loads(results.read_text("utf-8"))
        self.device = report["context"]["device"]
        rows = report["benchmarks"]
        return {**{row["name"]: row["real_time"] * row["threads"] for row in rows},
                **{"direct": row["direct"] for row in rows if "direct" in row}}

    def best(self, tools: Mapping[str, Tool], measure: Callable[[Tool], Times]) -> dict[str, Times]:
        best: dict[str, Times] = {name: {} for name in tools}
        for _ in range(self.rounds):
            for name, tool in tools.items():
                for workload, value in measure(tool).items():
                    best[name][workload] = min(value, best[name].get(workload, value))
        return best

    def compare(self, tools: Mapping[str, Tool], pattern: str) -> dict[str, Times]:
        return self.best(tools, lambda tool: self.workloads(tool, pattern))

    def bytes_written(self) -> int:
        return sum(file.stat().st_size for file in self.output.rglob("*") if file.is_file())


def mean(times: Times, part: str = "") -> float:
    chosen = [value for name, value in times.items() if part in name]
    return sum(chosen) / len(chosen)
