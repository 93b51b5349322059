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
header p, footer, figcaption, .dim { color: var(--dim); }
footer { margin-top: 2rem; font-size: 0.9rem; }
.counts { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: 0.75rem; margin-top: 1.25rem; }
.counts div, article, .list { padding: 0.75rem 1.25rem; border: 1px solid var(--line); border-radius: 0.6rem;
  background: var(--card); }
.counts b { margin-right: 0.3rem; font-size: 1.75rem; color: var(--tone); }
.verdict { font-size: 0.8rem; font-weight: 700; text-transform: uppercase; white-space: nowrap; color: var(--tone); }
article { display: grid; gap: 0.75rem; margin-bottom: 1rem; padding-block: 1.25rem; border-left: 4px solid var(--tone);
  break-inside: avoid; }
article > * { min-width: 0; }
.shots, .states { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; }
.shots { grid-template-columns: 3fr 2fr; }
.states { grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr)); gap: 1.5rem 1rem; }
figure:has(img:focus) { grid-column: 1 / -1; }
figcaption { margin-bottom: 0.25rem; font-size: 0.9rem; }
.states b { display: block; }
.picture { position: relative; width: fit-content; border: 1px solid var(--line); }
.outline { position: absolute; outline: 3px solid #e0251b; outline-offset: 2px; border-radius: 2px; pointer-events: none; }
img { display: block; max-width: 100%; }
img:not(:focus) { cursor: zoom-in; }
ul { margin: 0.25rem 0 0; padding-left: 1.25rem; }
pre { margin: 0; padding: 0.75rem; overflow-x: auto; border-radius: 0.4rem; font-size: 0.8rem; background: #8882; }
summary { cursor: pointer; color: var(--dim); }
table { width: 100%; border-collapse: collapse; }
td { padding: 0.4rem 1rem 0.4rem 0; vertical-align: baseline; }
td:first-child { width: 48%; }
tr + tr { border-top: 1px solid var(--line); }
@media (max-width: 40rem) { .shots { grid-template-columns: 1fr; } td, td:first-child { display: block; width: auto; padding-block: 0.1rem; } }
`;
