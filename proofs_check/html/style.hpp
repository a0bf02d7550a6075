#pragma once

#include <string_view>

namespace freesig::proofs::html {

inline constexpr std::string_view style = R"(
:root { color-scheme: light dark; --ink: #1c2128; --soft: #59636e; --page: #fff; --rule: #d8dee4;
  --card: #f6f8fa; --good: #16703a; --slip: #8a5a00; --bad: #c0192b; --link: #0a5bc4; }
@media (prefers-color-scheme: dark) { :root { --ink: #e3e8ee; --soft: #9aa5b1; --page: #12161c;
  --rule: #323a45; --card: #1a2029; --good: #5cc983; --slip: #e3b341; --bad: #ff7b82;
  --link: #6cb2ff; } }
body { margin: 0 auto; padding: 2rem 1rem; max-width: 68rem; color: var(--ink);
  background: var(--page); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { line-height: 1.2; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--rule); }
h3 { margin: 0; font-size: 1rem; }
a { color: var(--link); text-decoration: none; }
nav a { margin-right: 1.2rem; white-space: nowrap; }
small, dt { color: var(--soft); font-weight: normal; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .92rem; overflow-wrap: normal; }
th, td { padding: .25rem .6rem; text-align: left; border-bottom: 1px solid var(--rule); }
.count { text-align: right; font-variant-numeric: tabular-nums; }
.holds { color: var(--good); }
.refuted-as-printed { color: var(--slip); }
.failed, .undecided { color: var(--bad); }
.skipped { color: var(--soft); }
b { white-space: nowrap; }
article { margin: 1rem 0; padding: .8rem 1rem; background: var(--card); border-radius: 6px; }
article:target { outline: 2px solid var(--link); }
dl { display: grid; grid-template-columns: 9rem 1fr; gap: .25rem .8rem; margin: .5rem 0 0; }
dt { grid-column: 1; }
dd { grid-column: 2; margin: 0; }
@media (max-width: 40rem) { dl { display: block; } dt { margin-top: .4rem; } }
.row { display: flex; flex-wrap: wrap; gap: 1rem 1.6rem; align-items: flex-end; }
.plots { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr)); }
figure { margin: 0; }
figcaption, .plot p { font-size: .85rem; margin: 0; }
.plot figcaption { font-weight: 600; min-height: 3em; }
.key { white-space: nowrap; margin-right: .6rem; }
.key i { display: inline-block; width: 1rem; margin-right: .3rem; border-top: 3px solid;
  vertical-align: middle; }
svg text { fill: var(--soft); font-size: 12px; text-anchor: middle; }
svg .end { text-anchor: end; }
svg .word { fill: currentColor; font: bold 15px monospace; }
.grid { stroke: var(--rule); }
polyline { fill: none; stroke: currentColor; stroke-width: 2; }
circle { fill: currentColor; }
.c0 { color: #dc4a3d; } .c1 { color: #2f7ed8; } .c2 { color: #1f9d61; } .c3 { color: #d98e04; }
.c4 { color: #9a62d6; } .c5 { color: #14a6b5; } .c6 { color: #d65aa3; } .c7 { color: #808a95; }
)";

}  // namespace freesig::proofs::html
