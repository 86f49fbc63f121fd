"""Measures clshim beside its peers in one run, and prints Markdown tables."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.runner import Runner
from benchmarks.suites import SUITES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", action="append", choices=SUITES, help="default: all")
    parser.add_argument("--cliloader", type=Path, help="the Intercept Layer's launcher")
    parser.add_argument("--driver", default="libpocl.so.2", help="the vendor's library")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        (scratch / "driver.icd").write_text(options.driver + "\n", "utf-8")
        only_that_driver = {"OCL_ICD_VENDORS": f"{scratch}/"}
        runner = Runner(options.build.resolve(), scratch, options.rounds, only_that_driver)
        for name in options.suite or SUITES:
            print(f"\n## {name}\n")
            for index, row in enumerate(SUITES[name](runner, options.cliloader)):
                print("| " + " | ".join(row) + " |", flush=True)
                if index == 0:
                    print("|---" * len(row) + "|")
            print(f"\nLast device: {runner.device}")


if __name__ == "__main__":
    main()
