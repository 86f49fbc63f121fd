"""Reads constants and their groups from the installed Khronos headers."""

import re
from dataclasses import dataclass, field
from pathlib import Path

HEADERS = ("cl.h", "cl_gl.h", "cl_egl.h", "cl_ext.h")
# Khronos hands out each value in this range once, so it needs no group to be named.
UNIQUE_RANGE = range(0x900, 0x50000)

_LINE = re.compile(
    r"^/\*(?P<section> [A-Za-z][\w ]*|\*\*\*)"
    r"|^#define (?P<name>CL_\w+)[ \t]+\(*(?P<value>-?(?:0x[0-9A-Fa-f]+|\d+))"
    r"(?: << (?P<shift>\d+))?\)*[ \t]*(?:/[*/].*)?$",
    re.MULTILINE,
)


@dataclass
class Headers:
    text: str = ""
    values: dict[str, int] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)

    def declares(self, function: str) -> bool:
        return re.search(rf"^{function}\(", self.text, re.MULTILINE) is not None


def _group_of(section: str) -> str:
    words = section.split()
    return words[0] if words[0].startswith("cl_") else "_".join(words)


def read_headers(directory: Path) -> Headers:
    headers = Headers("".join((directory / "CL" / name).read_text("utf-8") for name in HEADERS))
    group = ""
    for match in _LINE.finditer(headers.text):
        if match["section"]:
            # Notes on reserved values sit inside a section and do not end it.
            if not match["section"].lower().startswith(" reserved"):
                group = _group_of(match["section"])
            continue
        name, value = match["name"], int(match["value"], 0) << int(match["shift"] or 0)
        if name in headers.values:
            continue
        headers.values[name] = value
        member_of = [group]
        if name == "CL_SUCCESS" or (value < 0 and group != "cl_build_status"):
            member_of.append("status")
        elif not match["shift"] and value in UNIQUE_RANGE and "VENDOR_ID_" not in name:
            member_of.append("general")
        for each in member_of:
            headers.groups.setdefault(each, []).append(name)
    return headers
