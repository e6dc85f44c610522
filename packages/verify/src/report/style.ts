import { html } from "./markup.ts";

/** The look of the HTML report, in the reader's light or dark scheme. */
export const STYLE = html`<style>
:root { color-scheme: light dark; --line: #8884; --wash: #8881; --dim: light-dark(#5d6470, #a0a7b2);
  --good: light-dark(#17753c, #5fcf8a); --bad: light-dark(#b3261e, #ff8f87); --open: light-dark(#8a5a00, #e6b74f);
  --baseline: #8b93a1; --candidate: light-dark(#2f5fd0, #7ea4ff) }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
section { border-top: 1px solid var(--line); margin-top: 2.5rem }
h4 { margin: 0 0 .5rem }
small, .method, dt, th, .head { color: var(--dim); font-weight: normal }
.promote, .passed { color: var(--good) } .revert, .failed { color: var(--bad) } .review, .error { color: var(--open) }
.table { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .3rem 1.5rem .3rem 0; border-bottom: 1px solid var(--line) }
.head, summary { display: grid; grid-template-columns: minmax(0, 1fr) 20% 20% 3rem; gap: 1rem; align-items: center; padding: .45rem .5rem }
details { border-top: 1px solid var(--line) } summary { cursor: pointer } summary:hover, [open] > summary { background: var(--wash) }
summary > :first-child { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
summary > :first-child::before { content: "▸ "; color: var(--dim) } [open] > summary > :first-child::before { content: "▾ " }
.head > :last-child, summary > :last-child { text-align: right }
.score { display: grid; grid-template-columns: 1fr 2.6rem; gap: .5rem; align-items: center }
.bar { display: flex; gap: 2px; height: .8rem } .bar > * { flex: 1; background: var(--line); border-radius: 2px; overflow: hidden }
.bar b { display: block; height: 100% } .baseline b { background: var(--baseline) } .candidate b { background: var(--candidate) }
.bar .error { background: repeating-linear-gradient(45deg, var(--open) 0 2px, transparent 2px 5px) }
.runs { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1rem; margin: 1rem 0 }
article { border: 1px solid var(--line); border-radius: 6px; padding: .75rem } article.candidate { grid-column: 2 }
dl, dd { margin: 0 } dt { font-size: .8rem; margin-top: .5rem }
dd { font: 13px/1.45 ui-monospace, monospace; white-space: pre-wrap; max-height: 16rem; overflow: auto }
@media (max-width: 40rem) { .runs { display: block } .score { display: block } }
</style>`;
