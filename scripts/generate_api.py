"""Usage: generate_api.py DESCRIPTION_DIR OPENCL_INCLUDE_DIR OUTPUT_DIR"""

import sys
from pathlib import Path

from apigen import description, tables
from apigen.headers import read_headers


def main(source: Path, include: Path, output: Path) -> None:
    headers = read_headers(include)
    icd_header = (include / "CL" / "cl_icd.h").read_text("utf-8")
    types = description.read_types(source / "types.txt")
    functions = description.read_functions(source / "functions.txt", types)
    queries = description.read_queries(source / "queries.txt", types)
    files = {
        "ids.hpp": tables.ids(functions, types),
        "calls.hpp": tables.calls(functions),
        "signatures.hpp": tables.signatures(functions),
        "entries.inc": tables.entries(functions),
        "header_checks.inc": tables.header_checks(functions, headers, icd_header),
        "enumerators.inc": tables.enumerators(types, queries, headers),
        "queries.inc": tables.query_rows(queries, headers),
        "symbols.map": tables.symbol_versions(functions),
    }
    output.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        path = output / name
        text = "/* Generated from core/api by scripts/generate_api.py. */\n"
        text += "\n".join(lines) + "\n"
        # An untouched file spares a rebuild of everything that includes it.
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
