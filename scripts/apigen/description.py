"""Parses types.txt, functions.txt and queries.txt."""

import re
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Type:
    c_type: str
    meaning: str
    detail: str  # The kind of a handle, or the group of an enum.


@dataclass(frozen=True)
class Param:
    name: str
    type: Type
    const: bool
    stars: int
    forced_input: bool = False
    nullable: bool = False
    length: str = ""
    count: str = ""
    sizes: str = ""

    @property
    def c_type(self) -> str:
        return self.type.c_type + (" const" if self.const else "") + "*" * self.stars

    @property
    def depth(self) -> int:
        """Levels of pointer to follow; the last star of void* is the value itself."""
        return max(0, self.stars - (self.type.c_type == "void" and self.type.meaning == "address"))

    @property
    def is_handle(self) -> bool:
        return self.type.meaning == "handle" and self.stars == 0

    @property
    def output(self) -> bool:
        return self.depth > 0 and not self.const and not self.forced_input


@dataclass(frozen=True)
class Function:
    id: int
    export: str
    name: str
    result: Param
    params: tuple[Param, ...]
    behaves_as: str
    legacy: bool = False

    @property
    def identifier(self) -> str:
        return self.name + ("Legacy" if self.legacy else "")

    @property
    def struct(self) -> str:
        if self.export == "callback":
            return self.name.title().replace("_", "")
        return self.identifier.removeprefix("cl")

    def index(self, name: str) -> int:
        return next((i for i, p in enumerate(self.params) if p.name == name), -1)


@dataclass(frozen=True)
class Query:
    owner: str
    name: str
    value: int | None
    type: Type
    array: bool


_PARAM = re.compile(
    r"(?P<in>in )?(?P<const>const )?(?P<type>\w+)(?P<nullable>\?)?(?P<stars>\**) (?P<name>\w+)"
    r"(?:\[(?P<length>\w+)(?:->(?P<count>\w+))?\](?:\[(?P<sizes>\w+)\])?)?"
)
_FUNCTION = re.compile(
    r"(?P<id>\d+)(?:/(?P<old>\d+))? (?P<export>\S+) (?P<result>\S+) (?P<name>\w+)"
    r"\((?P<params>.*)\)(?: = (?P<alias>\w+))?"
)


def _entries(path: Path) -> list[str]:
    text = re.sub(r"\n +", " ", path.read_text("utf-8"))
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def _match(pattern: re.Pattern[str], text: str) -> re.Match[str]:
    match = pattern.fullmatch(text)
    if not match:
        raise ValueError(f"cannot read '{text}' in the API description")
    return match


def read_types(path: Path) -> dict[str, Type]:
    types = {}
    for entry in _entries(path):
        head, members = entry.split(": ")
        meaning, _, detail = head.partition(" ")
        for member in members.split():
            name, _, c_type = member.partition("=")
            if meaning == "callback":
                c_type = f"::clshim::api::{name}_fn"
            types[name] = Type(c_type or name, meaning, detail)
    return types


def _param(text: str, types: dict[str, Type]) -> Param:
    m = _match(_PARAM, text)
    return Param(
        m["name"], types[m["type"]], bool(m["const"]), len(m["stars"]), bool(m["in"]),
        bool(m["nullable"]), m["length"] or "", m["count"] or "", m["sizes"] or "",
    )


def read_functions(path: Path, types: dict[str, Type]) -> list[Function]:
    shorthands: dict[str, str] = {}
    functions = []
    for entry in _entries(path):
        if entry.startswith("$"):
            name, text = entry.split(" = ")
            shorthands[name] = text
            continue
        m = _match(_FUNCTION, entry)
        expanded = re.sub(r"\$\w+", lambda word: shorthands[word[0]], m["params"])
        params = tuple(_param(text, types) for text in expanded.split(", ") if text)
        result = _param(m["result"] + " result", types)
        function = Function(int(m["id"]), m["export"], m["name"], result, params, m["alias"] or "")
        functions.append(function)
        if m["old"]:
            old = tuple(p for p in params if p.name != "properties")
            functions.append(replace(function, id=int(m["old"]), params=old, legacy=True))
    return functions


def read_queries(path: Path, types: dict[str, Type]) -> list[Query]:
    queries = []
    for entry in _entries(path):
        head, members = entry.split(": ")
        owner, type_name = head.split()
        for member in members.split():
            name, _, value = member.partition("=")
            queries.append(Query(owner, name, int(value, 0) if value else None,
                                 types[type_name.removesuffix("[]")], type_name.endswith("[]")))
    return queries
