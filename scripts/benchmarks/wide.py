"""Every feature and way in, on large jobs and real programs."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from .runner import Row, Runner, Tool

SOURCE = Path(__file__).parents[2]
JOBS = {
    "live_buffers": "1M live buffers",
    "live_events": "1M live events",
    "wait_list": "10k wait list",
    "out_of_order": "10k out of order",
    "live_maps": "20k live maps",
    "threads": "64 threads",
    "wrapped_passes": "50k opencl.hpp passes",
    "source_lines": "50k source lines",
    "buffer_megabytes": "1 GB buffer",
}


def _tools(runner: Runner) -> dict[str, Tool]:
    """In this order, since --results replays the newest capture."""
    trace = ("trace", "-o", str(runner.output))
    captures = str(runner.scratch / "captures")
    shutil.rmtree(captures, ignore_errors=True)
    return {
        "PoCL, bare": Tool(),
        **{f"trace, by {way}": runner.clshim(*trace, "--via", way)
           for way in ("preload", "layer", "icd")},
        "trace --check deep": runner.clshim(*trace, "--check", "deep"),
        "trace --timing": runner.clshim(*trace, "--timing"),
        "trace --capture": runner.clshim("trace", "--capture", "-o", captures),
        "mock --results": runner.clshim("mock", "--results", captures),
        "mock --driver pocl": runner.clshim("mock", "--driver", "pocl"),
        "mock": runner.clshim("mock"),
        "mock --schedule late": runner.clshim("mock", "--schedule", "late"),
        "mock --check deep": runner.clshim("mock", "--check", "deep"),
    }


def wide(runner: Runner, _: Path | None) -> Iterator[Row]:
    """Milliseconds for the large job, and in brackets how many times a tenth of it that is."""
    columns = [("Tool", *_tools(runner))]
    for job, title in JOBS.items():
        cells = []
        for tool in _tools(runner).values():
            small, large = runner.workloads(tool, f"^wide/{job}", cold=True).values()
            cells.append(f"{large / 1e6:.0f} ({large / small:.0f})")
        columns.append((title, *cells))
    yield from zip(*columns)


def programs(runner: Runner, _: Path | None) -> Iterator[Row]:
    """Milliseconds for a whole process, with cold caches."""
    columns = [("Tool", *_tools(runner))]
    clients = SOURCE / "tests/programs/clients"
    for title, *command in (
        ("clinfo", "/usr/bin/clinfo"),
        ("Radix sort", "radix_sort"),
        ("PyOpenCL", "/usr/bin/python3", str(SOURCE / "examples/waves.py")),
        ("CLBlast", "/usr/bin/python3", str(clients / "clblast_gemm.py")),
    ):
        times = runner.best(_tools(runner), lambda tool: {"": _seconds(runner, tool, command)})
        columns.append((title, *(f"{each[''] * 1e3:.0f}" for each in times.values())))
    yield from zip(*columns)


def _seconds(runner: Runner, tool: Tool, command: list[str]) -> float:
    # Without results, a program that checks them fails, after all of its work.
    computes = "mock" not in tool.prefix or bool({"--results", "--driver"} & set(tool.prefix))
    return runner.run(tool, *command, cold=True, check=computes)


def offline(runner: Runner, _: Path | None) -> Iterator[Row]:
    """The verbs that are neither a launcher nor a reader."""
    yield ("Work", "Milliseconds")
    clshim = str(runner.build / "bin/clshim")

    def row(title: str, *arguments: str) -> Row:
        seconds = min(runner.run(Tool(), clshim, *arguments) for _ in range(runner.rounds))
        return (title, f"{seconds * 1e3:.1f}")

    sort = str(runner.build / "programs/radix_sort")
    yield row("sweep of the radix sort, on the mock", "sweep", "--", sort)
    yield row("The same over PoCL", "sweep", "--driver", "pocl", "--", sort)
    one = (SOURCE / "tests/data/clinfo/nvidia-h200.raw.txt").read_text("utf-8")
    for count in (1, 25, 250):
        listing = runner.scratch / "clinfo.txt"
        listing.write_text(one * count, "utf-8")
        yield row(f"Import of clinfo output, devices: {count}", "devices", "show", f"{listing}#0")
