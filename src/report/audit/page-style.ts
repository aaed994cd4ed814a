export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --page: #f4f6f9; --card: #fff; --ink: #17202e; --quiet: #586477; --line: #dde2ea; --hover: #eef2f7; --link: #1558c0;
  --same: #e0f2e7; --on-same: #22774a; --excluded: #e9ecf1; --on-excluded: #586477; --good: #3aa76d;
  --edited: #fbc94d; --on-edited: #3f2c00; --deleted: #7d4fd1; --on-deleted: #fff;
  --behind: #216fdb; --on-behind: #fff; --conflict: #cf2f3d; --on-conflict: #fff; --plus: #dff5e5; --minus: #fde5e7;
  --request: 150px; --cell: 28px; --head: 132px;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e131b; --card: #171e29; --ink: #e7ecf3; --quiet: #9aa7b9; --line: #2a3444; --hover: #222c3b; --link: #7db4ff;
    --same: #1a3029; --on-same: #5cba89; --excluded: #2a3444; --on-excluded: #aab6c6; --good: #3c9e6b;
    --edited: #eab839; --on-edited: #261a00; --deleted: #b394f5; --on-deleted: #1d0c42;
    --behind: #62a4ff; --on-behind: #041c40; --conflict: #ff7079; --on-conflict: #3a0408; --plus: #173626; --minus: #431d23;
  }
}
* { box-sizing: border-box; print-color-adjust: exact; }
[hidden] { display: none !important; }
body { margin: 0 auto; padding: 24px 28px; max-width: 1900px; background: var(--page); color: var(--ink); font: 14px/1.45 system-ui, sans-serif; }
h1 { margin: 2px 0 12px; font-size: 28px; letter-spacing: -.02em; }
h2, h3 { margin: 0; font-size: 15px; }
h3 { margin-top: 18px; }
p, ul { margin: 0; padding: 0; list-style: none; }
a { color: var(--link); }
code, pre { font: 12.5px/1.55 ui-monospace, Menlo, Consolas, monospace; }
small, .quiet, #about, footer { color: var(--quiet); font-size: 12.5px; font-weight: 400; }
#about { white-space: pre-wrap; font-size: 14px; }
button, input, select { font: inherit; color: inherit; }
button, select, [type=search] { padding: 5px 10px; border: 1px solid var(--line); border-radius: 7px; background: var(--card); }
button { cursor: pointer; }
button:hover { background: var(--hover); }
:focus-visible { outline: 2px solid var(--ink); outline-offset: 1px; }

.same { background-color: var(--same); color: var(--on-same); }
.excluded { background-color: var(--excluded); color: var(--on-excluded); }
.edited { background-color: var(--edited); color: var(--on-edited); }
.deleted { background-color: var(--deleted); color: var(--on-deleted); }
.behind { background-color: var(--behind); color: var(--on-behind); }
.conflict { background-color: var(--conflict); color: var(--on-conflict); }
.mark { display: inline-block; flex: none; width: 20px; margin-right: 7px; border-radius: 5px; font: 700 13px/20px system-ui, sans-serif; text-align: center; }
.badge { flex: none; padding: 1px 8px; border-radius: 10px; font-size: 12px; white-space: nowrap; }

#bar { display: flex; gap: 2px; height: 12px; margin-bottom: 18px; border-radius: 6px; overflow: hidden; }
#bar span { flex-basis: 5px; }
#bar .same { background-color: var(--good); }
main { display: grid; grid-template-columns: minmax(0, 1fr) 350px; gap: 14px; align-items: start; }
.card { padding: 14px 16px; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
#tiles { grid-column: 1 / -1; display: grid; grid-template-columns: repeat(auto-fit, minmax(190px, 1fr)); gap: 14px; }
.tile b { margin-right: 8px; font-size: 30px; letter-spacing: -.02em; }
#filters, #states, footer { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 10px; }
#filters [type=search] { width: 170px; }
#states { margin: 10px 0 6px; gap: 6px; }
#states button { padding: 4px 10px 4px 5px; }
#states [aria-pressed=true] { border-color: var(--ink); box-shadow: 0 0 0 1px var(--ink); font-weight: 700; }
footer { padding-top: 8px; border-top: 1px solid var(--line); }
#keys { margin-left: auto; }

#grid { max-height: max(78vh, 380px); overflow: auto; scroll-padding: var(--head) 0 0 calc(var(--name) + var(--request)); outline: none; }
[role=row] { display: flex; width: max-content; min-width: 100%; background: var(--card); }
[role=row] > * { flex: none; }
.head { position: sticky; top: 0; z-index: 3; height: var(--head); padding-right: 90px; align-items: end; border-bottom: 1px solid var(--line); color: var(--quiet); font-size: 12px; }
.head .name, .head .request { height: 100%; font-size: 14px; align-items: end; padding-bottom: 4px; }
.head .cell { position: relative; }
.head .cell span { position: absolute; left: 17px; bottom: 0; transform: rotate(-55deg); transform-origin: 0 100%; white-space: nowrap; line-height: 14px; font-weight: 400; font-size: 11.5px; }
.empty::after { content: "Nothing matches these filters."; display: block; padding: 24px 4px; color: var(--quiet); }
.body { position: relative; }
.body [role=row] { position: absolute; height: 28px; contain: layout style; cursor: pointer; }
.body [role=row]:hover, .body [role=row]:focus-within { background: var(--hover); }
.body :focus-visible { outline-offset: -2px; }
.name, .request { position: sticky; z-index: 2; display: flex; align-items: center; gap: 6px; padding: 0 8px 0 4px; background: inherit; }
.name { left: 0; width: var(--name); justify-content: space-between; }
.request { left: var(--name); width: var(--request); overflow: hidden; }
.name span, .finding span span, .finding code, .line > :first-child { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.cell { width: var(--cell); height: 28px; border: 2px solid transparent; border-radius: 7px; background-clip: padding-box; font-weight: 700; line-height: 24px; text-align: center; }
.cell.same { font-size: 10px; font-weight: 400; }
.faint { opacity: .3; }
.why { color: var(--quiet); font-size: 12.5px; font-weight: 400; text-align: left; }
.why span { display: block; width: 44vw; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }

#findings { display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px; }
#findings ul { margin: 6px 0; }
.finding { display: flex; align-items: center; gap: 10px; width: 100%; padding: 5px 6px; border: 0; text-align: left; }
.finding > b { flex: none; width: 42px; font-size: 17px; line-height: 1.1; text-align: center; }
.finding > b small { display: block; font-size: 11px; }
.finding > span { min-width: 0; }
.finding code { color: var(--quiet); font-size: 12px; }
.line { display: flex; align-items: center; justify-content: space-between; gap: 10px; padding: 4px 0; }

dialog { width: min(920px, 94vw); max-height: 88vh; padding: 0; border: 1px solid var(--line); border-radius: 14px; background: var(--card); color: inherit; }
dialog::backdrop { background: #0a0f1899; }
dialog form { position: sticky; top: 0; display: flex; align-items: center; justify-content: space-between; gap: 16px; padding: 14px 20px; border-bottom: 1px solid var(--line); background: var(--card); }
#content { padding: 4px 20px 20px; }
#title, #content p { overflow-wrap: anywhere; }
#content p { margin-top: 12px; }
pre { margin: 6px 0 0; padding: 8px 0; border: 1px solid var(--line); border-radius: 8px; white-space: pre-wrap; overflow-wrap: anywhere; }
.diff span { display: block; padding: 0 12px; }
.plus { background: var(--plus); }
.minus { background: var(--minus); }
.hunk { color: var(--quiet); }
.command { padding: 8px 12px; background: var(--page); user-select: all; }

@media (max-width: 1100px) { main { grid-template-columns: minmax(0, 1fr); } }
@media (max-width: 700px) { body { padding: 14px; } .request { position: static; } }
@media (forced-colors: active) { .mark, .badge, #bar span { border: 1px solid; } .cell { border-color: Canvas; } }
`;
