export const STYLE = `
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --text: #1b1f24; --quiet: #56606b; --line: #d8dce1;
  --edge: #868f99; --accent: #1f5fd1; --on-accent: #fff; --bad: #a3201c; --bad-ground: #fdeeed }
@media (prefers-color-scheme: dark) {
  :root { --page: #101317; --card: #1a1f25; --text: #e8ebee; --quiet: #a3adb8; --line: #323a43;
    --edge: #6d7884; --accent: #7fb0ff; --on-accent: #0b1626; --bad: #ffb0aa; --bad-ground: #3a1d1c }
}
* { box-sizing: border-box }
body { margin: 0; min-height: 100vh; display: grid; place-items: center; padding: 1rem; background: var(--page);
  color: var(--text); font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { width: 100%; max-width: 26rem; padding: clamp(1.25rem, 6vw, 2rem); background: var(--card);
  border: 1px solid var(--line); border-radius: .75rem }
h1 { margin: 0 0 .5rem; font-size: 1.375rem; line-height: 1.25 }
p { margin: 0 0 1rem }
a { color: var(--accent) }
bdi { display: inline-block; max-width: 100%; overflow: hidden; vertical-align: bottom; font-weight: 600 }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .375rem 1rem; margin: 0 0 1rem; padding: .875rem 0;
  border-block: 1px solid var(--line); font-size: .9375rem }
dt, small { color: var(--quiet) }
dd { margin: 0 }
@media (max-width: 24rem) { dl { display: block } dd + dt { margin-top: .5rem } }
small { display: block; font-size: .875rem }
label { display: block; margin: .875rem 0 .25rem; font-weight: 600; font-size: .9375rem }
input, button { width: 100%; min-height: 2.75rem; padding: .5rem .75rem; font: inherit; color: inherit;
  background: none; border: 1px solid var(--edge); border-radius: .5rem }
button { margin-top: .5rem; font-weight: 600; cursor: pointer }
button:first-of-type { margin-top: 1.25rem; background: var(--accent); border-color: var(--accent); color: var(--on-accent) }
button:hover { filter: brightness(1.1) }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
[role=alert] { margin: 1rem 0 0; padding: .625rem .75rem; border-radius: .5rem; background: var(--bad-ground); color: var(--bad) }
`;
