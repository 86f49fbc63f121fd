"""Writes the generated C++: declarations and tables only. Behaviour is in core/ and icd/."""

from collections.abc import Iterator

from .description import Function, Param, Query, Type
from .headers import Headers

DISPATCH_SLOTS = 256
STRUCT_SIZES = {"buffer_region": "sizeof(cl_buffer_region)"}
MODEL_CLASSES = {"semaphore": "Opaque", "command_buffer": "Opaque", "mutable_command": "Opaque"}


def _group(of: Type) -> str:
    if of.meaning == "status":
        return "status"
    return of.detail if of.meaning in ("bits", "enumeration") and of.detail else "general"


def _type(of: Type, pointer: bool = False) -> str:
    size = "1" if of.c_type == "void" else f"sizeof({of.c_type})"
    size = "sizeof(void*)" if pointer else STRUCT_SIZES.get(of.meaning, size)
    kind = of.detail if of.meaning == "handle" else "none"
    return f"{{Meaning::{of.meaning}, {size}, Kind::{kind}, Group::{_group(of)}}}"


def _shape(param: Param) -> str:
    if param.depth == 2:
        return "pieces"
    if param.length:
        return "array"
    if param.depth == 0:
        return "scalar"
    terminated = param.type.meaning in ("text", "properties", "partition")
    return "terminated" if terminated else "single"


def _param(function: Function, param: Param) -> str:
    fixed = param.length if param.length.isdigit() else "0"
    related = function.index(param.count or param.sizes)
    return (
        f'{{"{param.name}", {_type(param.type, param.stars > param.depth)}, Shape::{_shape(param)},'
        f" {int(param.output)}, {int(param.nullable)}, {function.index(param.length)}, {fixed},"
        f" {related}}}"
    )


def _c_signature(function: Function) -> str:
    return f"{function.result.c_type}({', '.join(p.c_type for p in function.params)})"


def ids(functions: list[Function], types: dict[str, Type]) -> Iterator[str]:
    yield "#pragma once\n#include <cstddef>\n#include <cstdint>\nnamespace clshim::api {"
    yield "enum class CallId : std::uint16_t {"
    yield from (f"    {f.identifier} = {f.id}," for f in functions)
    yield f"}};\ninline constexpr std::size_t call_id_limit = {max(f.id for f in functions) + 1};"
    yield f"inline constexpr std::size_t max_params = {max(len(f.params) for f in functions)};"
    slots = sum(f.id < DISPATCH_SLOTS for f in functions)
    yield f"inline constexpr std::size_t dispatch_slots = {slots};"
    yield f"enum class Group : std::uint8_t {{ {', '.join(_groups(types))} }};\n}}"


def calls(functions: list[Function]) -> Iterator[str]:
    yield '#pragma once\n#include "core/api/arguments.hpp"\nnamespace clshim::api {'
    for f in functions:
        yield f"struct {f.struct} {{\n    static constexpr CallId id = CallId::{f.identifier};"
        yield f"    using Function = {_c_signature(f)};"
        values = []
        for i, p in enumerate(f.params):
            if p.is_handle:
                model = MODEL_CLASSES.get(p.type.detail, p.type.detail.title())
                yield f"    Handle<{model}> {p.name};"
                values.append(f"{{a[{i}], o[{i}]}}")
            else:
                yield f"    {p.c_type} {p.name};"
                values.append(f"from_word<{p.c_type}>(a[{i}])")
        yield f"    static {f.struct} from([[maybe_unused]] const Word* a,"
        yield "        [[maybe_unused]] Object* const* o) {"
        yield f"        return {{{', '.join(values)}}};\n    }}\n}};"
    yield "}"


def _role(function: Function) -> str:
    if function.export == "callback":
        return "callback"
    return "slot" if function.id < DISPATCH_SLOTS else "legacy" if function.legacy else "extension"


def signatures(functions: list[Function]) -> Iterator[str]:
    yield '#pragma once\n#include "core/api/description.hpp"\nnamespace clshim::api::described {'
    for f in functions:
        yield f"inline constexpr std::array<Param, {len(f.params)}> {f.identifier}_params{{{{"
        yield from (f"    {_param(f, p)}," for p in f.params)
        yield f"}}}};\ninline constexpr Signature {f.identifier} = with_known_params({{"
        yield f'    CallId::{f.identifier}, CallId::{f.behaves_as or f.identifier}, "{f.name}",'
        yield f"    Role::{_role(f)}, {int(f.result.c_type != 'void')}, {_param(f, f.result)},"
        yield f"    {f.identifier}_params}});"
    yield "inline constexpr std::array all{"
    yield from (f"    &{f.identifier}," for f in functions)
    yield "};\n}"


def entries(functions: list[Function]) -> Iterator[str]:
    """Lists for the macros CLSHIM_FUNCTION and CLSHIM_EXPORT, which icd/ defines."""
    for f in functions:
        if f.export != "callback":
            yield f"CLSHIM_FUNCTION({f.struct}, {f.identifier})"
        if f.export[0].isdigit():
            typed = ", ".join(f"{p.c_type} {p.name}" for p in f.params)
            names = "".join(f", {p.name}" for p in f.params)
            yield f"CLSHIM_EXPORT({f.result.c_type}, {f.name}, ({typed}){names})"


def symbol_versions(functions: list[Function]) -> Iterator[str]:
    previous = ""
    for version in sorted({f.export for f in functions if f.export[0].isdigit()}):
        yield f"OPENCL_{version} {{ global:"
        yield from (f"    {f.name};" for f in functions if f.export == version)
        yield f"}} {previous};"
        previous = f"OPENCL_{version}"
    yield "CLSHIM_1 { global: clIcdGetPlatformIDsKHR; clGetLayerInfo; clInitLayer;"
    yield "    clInitLayerWithProperties; clDeinitLayer; clshim_*; local: *; };"


def header_checks(functions: list[Function], headers: Headers, icd_header: str) -> Iterator[str]:
    twins = {f.name: f for f in functions if f.legacy}
    for f in functions:
        if f.id < DISPATCH_SLOTS and f"{f.name};" in icd_header:
            yield f"static_assert(offsetof(cl_icd_dispatch, {f.name}) == {f.id} * sizeof(void*));"
        # Mutable dispatch changed its parameters before any driver that we know shipped it.
        if not f.legacy and headers.declares(f.name) and f.name != "clUpdateMutableCommandsKHR":
            forms = [f] + ([twins[f.name]] if f.name in twins else [])
            tests = (f"same_abi<decltype(::{f.name}), {_c_signature(g)}>" for g in forms)
            yield f"static_assert({' || '.join(tests)});"


def _groups(types: dict[str, Type]) -> list[str]:
    return sorted({_group(each) for each in types.values()})


def enumerators(types: dict[str, Type], queries: list[Query], headers: Headers) -> Iterator[str]:
    for group in _groups(types):
        named = [(headers.values[name], name) for name in headers.groups[group]]
        if group == "general":
            # Of two names for one value, the query's is the current one, and the first wins.
            named = [(q.value or headers.values[q.name], q.name) for q in queries] + named
        yield f"constexpr Enumerator {group}_names[] = {{"
        rows = sorted(dict.fromkeys(named), key=lambda row: row[0])
        yield from (f'    {{{value}, "{name}"}},' for value, name in rows)
        yield "};"
    yield "constexpr EnumGroup enum_groups[] = {"
    yield from (f'    {{"{group}", {group}_names}},' for group in _groups(types))
    yield "};"


def query_rows(queries: list[Query], headers: Headers) -> Iterator[str]:
    for q in queries:
        value = q.value or headers.values[q.name]
        yield f'{{{value:#x}, "{q.name}", "{q.owner}", {_type(q.type)}, {int(q.array)}}},'
