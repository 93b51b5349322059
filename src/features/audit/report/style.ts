export const STYLE = `
:root { color-scheme: light dark; --line: light-dark(#dde1e8, #343a46); --dim: light-dark(#555e70, #a6aebd);
  --card: light-dark(#fff, #1c2028); }
.fail { --tone: light-dark(#b3261e, #ff9a92); }
.review { --tone: light-dark(#8a5a00, #f0bf5a); }
.pass { --tone: light-dark(#1b6e3c, #74d39a); }
.skipped { --tone: var(--dim); }
body { max-width: 70rem; margin: auto; padding: 2rem 1rem; font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
  color: light-dark(#1c2230, #e8ebf0); background: light-dark(#f5f6f9, #12151b); }
h1, h3, p, figure { margin: 0; }
h1 { font-size: 1.75rem; }
h2 { margin: 2rem 0 0.75rem; font-size: 1.25rem; }
h3 { display: flex; flex-wrap: wrap; gap: 0.25rem 0.6rem; align-items: baseline; font-size: 1.1rem; }
a { color: inherit; }
code { padding: 0.1em 0.35em; border-radius: 0.3em; font: 0.85rem ui-monospace, monospace; background: #8882; }
header p, footer, figcaption, dt, th, .dim { color: var(--dim); }
footer { margin-top: 2rem; font-size: 0.9rem; }
.counts { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: 0.75rem; margin-top: 1.25rem; }
.counts div, article, .list { padding: 0.75rem 1.25rem; border: 1px solid var(--line); border-radius: 0.6rem;
  background: var(--card); }
.counts b { margin-right: 0.3rem; font-size: 1.75rem; color: var(--tone); }
.verdict { font-size: 0.8rem; font-weight: 700; text-transform: uppercase; white-space: nowrap; color: var(--tone); }
article { display: grid; gap: 0.75rem; margin-bottom: 1rem; padding-block: 1.25rem; border-left: 4px solid var(--tone);
  break-inside: avoid; }
.shots { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; }
.shots:has(img:focus) { grid-template-columns: 1fr; }
figcaption { font-size: 0.9rem; }
img { display: block; max-width: calc(100% - 2px); border: 1px solid var(--line); border-radius: 0.4rem; cursor: zoom-in; }
img:not(:focus) { max-height: 22rem; }
img:focus { cursor: auto; }
dl { display: grid; grid-template-columns: 9rem 1fr; gap: 0.25rem 1rem; margin: 0; }
dd { margin: 0; }
summary { cursor: pointer; color: var(--dim); }
table { width: 100%; border-collapse: collapse; }
td { padding: 0.4rem 1rem 0.4rem 0; vertical-align: baseline; }
td:first-child { width: 4rem; }
tr + tr { border-top: 1px solid var(--line); }
@media (max-width: 40rem) { .shots, dl { grid-template-columns: 1fr; } td { display: block; padding-block: 0.1rem; } }
`;
