// The fixed parts of the HTML report. They hold nothing from the trace.
#pragma once

#include <string_view>

namespace clshim::report {

inline constexpr std::string_view page_style = R"css(
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1c2430; --soft: #5d6878;
  --rule: #e0e4ea; --s0: #2f6fde; --s1: #e8912d; --bar: #2f6fde22; --error: #c62f3b; --warning: #a86400; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14181e; --card: #1c222b; --ink: #e3e8ef; --soft: #98a3b3; --rule: #303946;
    --s0: #5b94f5; --bar: #5b94f538; --error: #ff7680; --warning: #f0b04a; } }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1180px; padding: 20px 24px 40px; background: var(--page);
  color: var(--ink); font: 14px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 20px; }
h2 { margin: 0 0 8px; font-size: 15px; }
p { margin: 4px 0; overflow-wrap: anywhere; }
code, pre, td.text { font: 12.5px/1.5 ui-monospace, "DejaVu Sans Mono", monospace; }
pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
.soft, th, dt { color: var(--soft); }
section, dl div { background: var(--card); border: 1px solid var(--rule); border-radius: 8px; }
section { margin-top: 12px; padding: 12px 16px; overflow-x: auto; }
dl { display: flex; flex-wrap: wrap; gap: 12px; margin: 14px 0 0; }
dl div { flex: 1 1 140px; padding: 8px 16px; }
dd { margin: 0; font-size: 21px; font-weight: 600; }
article { margin: 8px 0; padding-left: 12px; border-left: 3px solid var(--tone, var(--soft)); }
article b { color: var(--tone, var(--soft)); }
.error { --tone: var(--error); }
.warning { --tone: var(--warning); }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 10px; text-align: right; white-space: nowrap; vertical-align: baseline; }
td { border-top: 1px solid var(--rule);
  background: linear-gradient(to left, var(--bar) var(--part, 0%), transparent 0); }
.text, .prose { text-align: left; }
td.text { white-space: normal; overflow-wrap: break-word; max-width: 34em; }
td:first-child { white-space: nowrap; }
td.prose { white-space: normal; min-width: 22em; }
th button { all: unset; cursor: pointer; font-weight: 600; }
th button:focus-visible { outline: 2px solid var(--s0); }
th[aria-sort=descending] button::after { content: " \2193"; }
th[aria-sort=ascending] button::after { content: " \2191"; }
summary { cursor: pointer; }
h2 span { margin-left: 14px; font-size: 13px; font-weight: 400; }
h2 span::before { content: "\25A0  "; color: var(--fill); }
svg { display: block; width: 100%; min-width: 640px; margin-bottom: 6px; }
svg text { fill: var(--soft); font-size: 11px; }
svg line { stroke: var(--rule); }
svg path { fill: var(--fill); }
.s0 { --fill: var(--s0); }
.s1 { --fill: var(--s1); }
)css";

inline constexpr std::string_view page_script = R"js(
for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => {
    const head = button.parentNode, body = head.closest("table").tBodies[0];
    const numeric = !head.className, before = head.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : numeric;
    for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const order = (a, b) => numeric
      ? (a.dataset.value ?? -1) - (b.dataset.value ?? -1)
      : a.textContent.localeCompare(b.textContent, undefined, {numeric: true});
    body.append(...[...body.rows].sort((a, b) =>
      (descending ? -1 : 1) * order(a.cells[head.cellIndex], b.cells[head.cellIndex])));
  });
}
)js";

} // namespace clshim::report
