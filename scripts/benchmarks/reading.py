"""How fast the readers get through a long trace, and in how much memory."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from .runner import Row, Runner

CALLS = 50_000_000
CALLS_IN_A_PASS = 4


def reading(runner: Runner, _: Path | None) -> Iterator[Row]:
    yield ("Reader", "Million calls a second", "Peak memory")
    recorder = runner.clshim("mock", "--check", "off", "-o", str(runner.output))
    runner.run(recorder, "story", "loop", str(CALLS // CALLS_IN_A_PASS))
    for reader in ("report", "show", "show --format jsonl", "show --stable", "export"):
        command = [str(runner.build / "bin/clshim"), *reader.split(), str(runner.output)]
        done = subprocess.run(["/usr/bin/time", "-f", "%e %M", *command], check=True, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        seconds, kilobytes = map(float, done.stderr.split())
        yield (reader, f"{CALLS / seconds / 1e6:.1f}", f"{kilobytes / 1024:.0f} MB")
