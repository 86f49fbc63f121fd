"""Each suite yields the rows of a table."""

from collections.abc import Iterator
from pathlib import Path

from .reading import reading
from .runner import Row, Runner, Tool, mean
from .wide import offline, programs, wide

COMPARISON: Row = ("Work", "clshim", "Against", "Its figure", "Ratio")
CHEAP_CALLS = "^(set_scalar|set_buffer|mem_info)"


def _row(work: str, ours: float, peer: str, theirs: float | None, unit: str) -> Row:
    if theirs is None:
        return (work, f"{ours:.1f} {unit}", peer, "not given", "")
    return (work, f"{ours:.1f} {unit}", peer, f"{theirs:.1f} {unit}",
            f"{theirs / max(ours, 0.1):.3g}")


def _intercept(runner: Runner, cliloader: Path | None, name: str,
               *switches: str) -> dict[str, Tool]:
    variables = {f"CLI_{switch}": "1" for switch in ("LogToFile", *switches)}
    variables["CLI_DumpDir"] = str(runner.output)
    return {name: Tool((str(cliloader),), variables)} if cliloader else {}


def tracing(runner: Runner, cliloader: Path | None) -> Iterator[Row]:
    """Time added to the bare driver's."""
    yield COMPARISON
    trace = ("trace", "-o", str(runner.output))
    ways = ("preload", "layer", "icd")
    tools = {
        "bare": Tool(),
        "trace": runner.clshim(*trace, "--check", "off"),
        "checked": runner.clshim(*trace),
        "log": runner.clshim("trace", "--check", "off", "--log", str(runner.output / "log")),
        **{way: runner.clshim("trace", "--via", way, "--check", "off", "--log", "off")
           for way in ways},
        **_intercept(runner, cliloader, "call log", "CallLogging"),
        **_intercept(runner, cliloader, "idle"),
    }
    times = runner.compare(tools, CHEAP_CALLS)

    def added(tool: str, threads: int) -> float:
        part = f"threads:{threads}"
        return mean(times[tool], part) - mean(times["bare"], part)

    for work, tool, peer, threads in (
        ("Binary trace of cheap calls, checks off", "trace", "call log", 1),
        ("The same with default checks", "checked", "call log", 1),
        ("The same on two threads, checks off", "trace", "call log", 2),
        ("Text log to a file", "log", "call log", 1),
        *((f"Forwarding with nothing on, by {way}", way, "idle", 1) for way in ways),
    ):
        theirs = added(peer, threads) if cliloader else None
        yield _row(work, added(tool, threads), f"Intercept, {peer}", theirs, "ns")

    def bytes_per_call(tool: str) -> float:
        runner.workloads(tools[tool], "^arguments_launch_read")
        return runner.bytes_written() / 100_000

    yield _row("Size of a call in a set, launch, read loop", bytes_per_call("trace"),
               "Intercept, call log", bytes_per_call("call log") if cliloader else None, "bytes")


def launches(runner: Runner, cliloader: Path | None) -> Iterator[Row]:
    yield COMPARISON
    trace = ("trace", "-o", str(runner.output))
    pairs = [runner.workloads(runner.clshim(*trace), "^paired_launch")
             for _ in range(runner.rounds)]
    middle = sorted(pairs, key=lambda pair: mean(pair, "paired") / pair["direct"])[len(pairs) // 2]
    yield _row("Tiny launch, traced and checked", mean(middle, "paired"),
               "straight to the driver", middle["direct"], "ns")

    times = runner.compare({
        "bare": Tool(),
        "timing": runner.clshim(*trace, "--timing", "--check", "off"),
        **_intercept(runner, cliloader, "peer", "DevicePerformanceTiming"),
    }, "^tiny_launch")
    bare = mean(times["bare"])
    yield _row("Added to it by --timing", mean(times["timing"]) - bare, "Intercept, device timing",
               mean(times["peer"]) - bare if cliloader else None, "ns")
    own = runner.compare({"bare": Tool()}, "^self_timed_launch")["bare"]
    yield _row("The same", mean(times["timing"]) - bare, "the driver's own profiling",
               mean(own) - bare, "ns")


def mock(runner: Runner, _: Path | None) -> Iterator[Row]:
    yield COMPARISON
    launcher = runner.clshim("mock")
    vendors = f"{runner.build}/share/clshim/vendors/"
    alone = Tool((), {"OCL_ICD_VENDORS": vendors, "CLSHIM_LOG": "off"})
    for cache, peer, tool in (("cold", "PoCL", Tool()), ("warm", "Oclgrind", Tool(("oclgrind",)))):
        cold = cache == "cold"
        seconds = runner.best(
            {"launcher": launcher, "OCL_ICD_VENDORS": alone, peer: tool},
            lambda each: {"": min(runner.run(each, "one_kernel", cold=cold) for _ in range(3))})
        for way in ("launcher", "OCL_ICD_VENDORS"):
            yield _row(f"One-kernel process, {cache} cache, by {way}", seconds[way][""] * 1e3, peer,
                       seconds[peer][""] * 1e3, "ms")

    peak = runner.scratch / "peak"

    def megabytes(tool: Tool) -> float:
        runner.run(Tool(("/usr/bin/time", "-f", "%M", "-o", str(peak), *tool.prefix)), "one_kernel")
        return int(peak.read_text("utf-8")) / 1024

    yield _row("Its peak memory", megabytes(launcher), "Oclgrind",
               megabytes(Tool(("oclgrind",))), "MB")

    times = runner.compare({"mock": launcher, "PoCL": Tool()}, "^(tiny_launch|write_launch_read)")
    for work, name in (("Tiny launch", "tiny"), ("Write, launch, read", "write")):
        yield _row(work, mean(times["mock"], name), "PoCL", mean(times["PoCL"], name), "ns")
    large = runner.compare({"mock": launcher}, "^large")["mock"]
    for name in ("read", "write", "copy", "fill"):
        peer = "memset" if name == "fill" else "memcpy"
        yield _row(f"256 MiB {name}", mean(large, name) / 1e6, peer, mean(large, peer) / 1e6, "ms")


SUITES = {suite.__name__: suite
          for suite in (tracing, launches, mock, wide, programs, offline, reading)}
