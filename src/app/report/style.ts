export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --text: #1c2128; --quiet: #59636e; --line: #d8dee4; --main: #0b62d6; --other: #9a5b00;
  --good: #116329; --good-fill: #d6f5dd; --bad: #a40e26; --bad-fill: #ffe0e0; --unsure: #6b4e00; --unsure-fill: #fff1bd;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151b; --text: #e3e8ee; --quiet: #9aa4b0; --line: #333b45; --main: #6cb0ff; --other: #e8a94a;
    --good: #8be59b; --good-fill: #16381f; --bad: #ffb1ab; --bad-fill: #55191d; --unsure: #f3d477; --unsure-fill: #40340f;
  }
}
body { max-width: 62rem; margin: 0 auto; padding: 1rem 1.5rem 3rem; background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { font-size: 1.5rem; }
h2 { font-size: 1.25rem; margin-bottom: .4rem; }
h3 { font-size: 1rem; margin: 1.4rem 0 .3rem; }
p { margin: .3rem 0; }
section { border-top: 1px solid var(--line); margin-top: 1.8rem; }
.quiet, figcaption, dt { color: var(--quiet); font-weight: normal; }
.badge { padding: .1em .55em; border-radius: 1em; font-size: .8rem; font-weight: 600; white-space: nowrap; vertical-align: middle; }
.good { color: var(--good); background: var(--good-fill); }
.bad { color: var(--bad); background: var(--bad-fill); }
.unsure { color: var(--unsure); background: var(--unsure-fill); }
.scroll { overflow-x: auto; margin: .5rem 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .9rem .25rem 0; text-align: left; vertical-align: top; border-bottom: 1px solid var(--line); }
td { white-space: pre-line; max-width: 34rem; }
.matrix th { font-weight: normal; border: 0; white-space: nowrap; }
.matrix td { width: 2.2rem; padding: .25rem 0; text-align: center; border: 1px solid var(--line); }
.matrix thead td { border: 0; }
.matrix thead th { padding: 0 0 .3rem; text-align: center; vertical-align: bottom; }
.matrix thead span { display: inline-block; writing-mode: vertical-rl; transform: rotate(180deg); }
.matrix .bad { font-weight: 700; text-decoration: underline; }
details { border: 1px solid var(--line); border-radius: 6px; margin: .4rem 0; padding: .4rem .8rem; }
summary { cursor: pointer; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem; }
dd { margin: 0; }
figure { margin: .5rem 0; max-width: 720px; }
svg text { fill: var(--quiet); font-size: 12px; }
svg path { fill: none; stroke: currentColor; stroke-width: 2; }
svg circle { fill: currentColor; }
svg .grid { stroke: var(--line); }
svg .bar { stroke: var(--good); stroke-dasharray: 6 4; }
svg .lost circle { fill: var(--page); stroke: currentColor; stroke-width: 1.5; }
.main { color: var(--main); }
.other, .lost { color: var(--other); }
.key { margin-right: 1.2rem; }
.key::before { content: "● "; }
.key.lost::before { content: "○ "; }
.key.bar { color: var(--good); }
.key.bar::before { content: "- - "; }
`;
