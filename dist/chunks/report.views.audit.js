"use strict";exports.id=2832,exports.ids=[2832],exports.modules={56093:(function(e,t,n){t.A=({state:e})=>e!==`same`&&e!==`excluded`}),89228:(function(e,t,n){var r=n(77598),i=n(56093),a=n(17766),o=n(86613),s=n(91021),c=n(32031);let l=String.raw`
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { repos, paths, states, amounts } = data;
const SYMBOLS = { conflict: "!", behind: "↓", deleted: "×", edited: "±", excluded: "–", same: "✓" };
const MEANINGS = {
  conflict: "The template's change conflicts with this repo's edit.",
  behind: "The template has a change that this repo lacks.",
  deleted: "This repo has deleted the file.",
  edited: "This repo has edited the file.",
  excluded: "It belongs to the repo: it is excluded, or was created once.",
  same: "It matches the template.",
};
const DIFFERING = ["conflict", "behind", "deleted", "edited"];
const LISTED = 5;
const number = (amount) => amount.toLocaleString("en");
const count = (amount, noun) => number(amount) + " " + noun + (amount === 1 ? "" : "s");
const stateAt = (repo, column) => states[repo.cells[column]];
const mark = (state) => el("span", { class: "mark " + state, "aria-hidden": true }, SYMBOLS[state]);
const having = (standing) => repos.filter((repo) => repo.standing === standing);
const isStuck = (repo) => repo.requests.some((each) => each.isStuck);

function show(title, ...content) {
  $("title").replaceChildren(...title);
  $("content").replaceChildren(el("div", {}, ...content));
  if (!$("detail").open) $("detail").showModal();
  $("detail").querySelector("button").focus();
}
$("detail").addEventListener("click", ({ target }) => target === $("detail") && target.close());

function diffBlock(diff, legend = "− the template, + the repo") {
  const KINDS = { "+": "plus", "-": "minus", "@": "hunk" };
  const lines = diff.replace(/\n$/, "").split("\n").map((line) => el("span", { class: KINDS[line[0]] }, line + "\n"));
  return diff && [el("p", { class: "quiet" }, legend), el("pre", { class: "diff", tabindex: 0 }, lines)];
}
const command = (words, text) => [el("p", {}, words), el("pre", { class: "command" }, text)];
const promotion = ({ promote, others }) =>
  promote && [command("To make it the template's, run this in the policy repo:", promote), others && el("p", { class: "quiet" }, others)];

function requestBadge({ checks, isStuck, text }) {
  const symbol = { failing: "× ", passing: "✓ ", running: "… " }[checks] ?? "";
  return el("span", { class: "badge " + (checks === "failing" ? "conflict" : isStuck ? "edited" : "excluded") }, symbol + text);
}
const requestLine = (request, label) =>
  el("li", { class: "line" }, request.url ? el("a", { href: request.url }, label) : el("span", {}, label), requestBadge(request));

function showFinding(finding) {
  const { path, key, satellites, diff, prefer } = finding;
  const isConflict = data.conflicts.includes(finding);
  const only = () => {
    $("detail").close();
    clear();
    filter.finding = finding;
    update();
    $("grid").querySelector("[tabindex='0']")?.focus();
  };
  show(
    [mark(isConflict ? "conflict" : "edited"), path + (key ? " at " + key : "")],
    el("p", {}, count(satellites.length, "repo") + (isConflict ? " have this conflict: " : " made this edit: "),
      satellites.slice(0, 20).join(", ") + (satellites.length > 20 ? " and " + (satellites.length - 20) + " more. " : ". "),
      el("button", { type: "button", click: only }, "Show them in the grid")),
    diffBlock(diff, isConflict ? "− the repo, + the template" : undefined),
    promotion(finding),
    prefer && [command("In treelay.yml, this keeps each repo's side:", prefer[0]), command("This takes the template's:", prefer[1])],
  );
}

function findingItem(finding) {
  const changed = finding.diff.split("\n").filter((line) => /^[+-](?!--|\+\+)\s*\S/.test(line));
  const sample = changed.find((line) => line[0] === "+") ?? changed[0];
  const summary = sample ? sample[0] + " " + sample.slice(1).trim() : finding.diff.replace(/@@|\n[^]*/g, "");
  return el("li", {}, el("button", { type: "button", class: "finding", click: () => showFinding(finding) },
    el("b", {}, number(finding.satellites.length), el("small", {}, " repos")),
    el("span", {}, el("span", {}, finding.path), el("code", {}, summary))));
}

function showFile(repo, column) {
  const state = stateAt(repo, column);
  const [diff, note] = (repo.diffs[column] ?? []).map((index) => data.texts[index]);
  const shared = [...data.conflicts, ...data.deviations]
    .filter(({ path, satellites }) => path === paths[column] && satellites.includes(repo.name));
  show(
    [state ? mark(state) : "", paths[column] + " in " + repo.at],
    el("p", {}, MEANINGS[state] ?? "The template gives this repo no such file.", note && " " + note),
    repo.hidden && el("p", {}, "The repo is private and this report is not, so its content is left out."),
    diffBlock(diff ?? ""),
    shared.length > 0 && [el("h3", {}, "Shared with other repos"), el("ul", {}, shared.map(findingItem))],
  );
}

function showRepo(repo) {
  const differing = [...paths.keys()].filter((column) => DIFFERING.includes(stateAt(repo, column)));
  const fileItem = (column) => el("li", {}, el("button", { type: "button", class: "finding", click: () => showFile(repo, column) },
    mark(stateAt(repo, column)), paths[column], el("small", {}, stateAt(repo, column))));
  show(
    [repo.at],
    el("p", {}, "Stack " + repo.stack + ", status ", el("b", {}, repo.status), "."),
    repo.why && el("pre", { class: "command" }, repo.why),
    repo.requests.length > 0 && [el("h3", {}, "Open pull requests"), el("ul", {}, repo.requests.map((each) => requestLine(each, each.branch)))],
    repo.standing === "same" && el("p", {}, "Every managed file matches the template."),
    differing.length > 0 && [el("h3", {}, "Files that differ"), el("ul", {}, differing.map(fileItem))],
  );
}

// The grid leaves out what tells nothing apart: a group that all repos share, and the directory of a name that is unique.
const group = repos[0]?.at.replace(/[^/]*$/, "") ?? "";
const shortName = repos.every(({ at }) => at.startsWith(group)) ? ({ at }) => at.slice(group.length) : ({ at }) => at;
const names = paths.map((path) => path.split("/").at(-1));
const labels = names
  .map((name, column) => (names.indexOf(name) === names.lastIndexOf(name) ? name : paths[column]))
  .map((label) => (label.length > 22 ? label.slice(0, 10) + "…" + label.slice(-11) : label));
const longest = repos.reduce((length, repo) => Math.max(length, shortName(repo).length), 12);
$("grid").style.setProperty("--name", "min(" + (longest + 5) + "ch, 26vw)");
const hasRequests = repos.some((repo) => repo.requests.length > 0 || repo.standing === "unreadable");
const FIXED = [["name", "Repo"], ...(hasRequests ? [["request", "Pull request"]] : [])];

const filter = { states: new Set(), finding: undefined };
let view;
const showGrid = createGrid($("grid"), (row, cell) => {
  const [repo, column] = [view.rows[row], view.columns[cell - FIXED.length]];
  if (column === undefined || !repo.cells.trim()) showRepo(repo);
  else showFile(repo, column);
});

function cellsOf(row) {
  const repo = view.rows[row];
  const [request] = repo.requests;
  const why = !repo.cells.trim() && (repo.standing === "unreadable" ? "Could not be read. " : "Skipped. ") + (repo.why ?? "");
  const cell = (column, index) => {
    if (why) return el("div", { role: "gridcell", class: "cell why" }, index === 0 && el("span", {}, why));
    const state = stateAt(repo, column);
    const label = paths[column] + ": " + (state ?? "not managed");
    const isFaint = filter.states.size > 0 && !filter.states.has(state);
    return el("div", { role: "gridcell", class: "cell " + (state ?? "") + (isFaint ? " faint" : ""), title: label, "aria-label": label }, SYMBOLS[state]);
  };
  return [
    el("div", { role: "rowheader", class: "name", title: repo.at }, el("span", {}, shortName(repo)), repo.drift > 0 && el("small", {}, repo.drift)),
    hasRequests && el("div", { role: "gridcell", class: "request" },
      repo.standing === "unreadable" ? el("span", { class: "badge conflict" }, "? unreadable") : request && requestBadge(request)),
    ...view.columns.map(cell),
  ];
}

function update() {
  const includes = (text, input) => text.toLowerCase().includes($(input).value.trim().toLowerCase());
  const visible = filter.states.size > 0 ? filter.states : new Set($("differing").checked ? DIFFERING : []);
  const fits = (repo, column) => (visible.size > 0 ? visible.has(stateAt(repo, column)) : repo.cells[column] !== " ");
  const named = [...paths.keys()].filter((column) => includes(paths[column], "file"));
  const among = filter.finding && new Set(filter.finding.satellites);
  const isNarrowed = filter.states.size > 0 || named.length < paths.length;
  const rows = repos.filter((repo) =>
    (includes(repo.at, "repo") || includes(repo.name, "repo")) &&
    [repo.stack, ""].includes($("stack").value) &&
    (!$("stuck").checked || isStuck(repo)) &&
    (!among || among.has(repo.name)) &&
    // A repo that could not be read is not known to match.
    (named.some((column) => fits(repo, column)) || (!isNarrowed && (visible.size === 0 || repo.standing === "unreadable"))));
  const columns = named.filter((column) => rows.some((repo) => fits(repo, column)));
  $("grid").classList.toggle("empty", rows.length === 0);
  view = { rows, columns };

  const heading = (column) =>
    el("div", { role: "columnheader", class: "cell", title: paths[column] + ": differs in " + count(data.drift[column], "repo"), "aria-label": paths[column] },
      el("span", {}, labels[column]));
  const fixed = FIXED.map(([name, text]) => el("div", { role: "columnheader", class: name }, text));
  showGrid([...fixed, ...columns.map(heading)], rows.length, cellsOf);
  for (const button of $("states").children) button.setAttribute("aria-pressed", filter.states.has(button.value));
  $("shown").textContent = number(rows.length) + " of " + count(repos.length, "repo") + ", " + number(columns.length) + " of " + count(paths.length, "file");
  $("clear").hidden = !among && visible.size === 0 && rows.length === repos.length && !isNarrowed;
}

function clear() {
  filter.states.clear();
  filter.finding = undefined;
  for (const id of ["repo", "file", "stack"]) $(id).value = "";
  for (const id of ["differing", "stuck"]) $(id).checked = false;
}

function drawTotals() {
  const unreadable = having("unreadable").length;
  const same = having("same").length;
  const files = states.reduce((sum, state) => sum + amounts[state], 0);
  const differing = DIFFERING.reduce((sum, state) => sum + amounts[state], 0);
  const open = repos.reduce((sum, repo) => sum + repo.requests.length, 0);
  const failing = data.stuck.filter(({ checks }) => checks === "failing").length;
  document.title = "Fleet audit of " + data.policy;
  $("about").textContent = ["Fleet audit", data.policy, data.shard && "shard " + data.shard, data.time.slice(0, 16).replace("T", " ") + " UTC"].filter(Boolean).join("  ·  ");
  const share = files > amounts.excluded ? Math.floor((100 * amounts.same) / (files - amounts.excluded)) : undefined;
  $("headline").textContent = share === undefined ? "No managed file was read" : share + "% of managed files match the template";
  if (unreadable > 0) $("headline").append(", and " + count(unreadable, "repo") + " could not be read");
  $("bar").setAttribute("aria-label", data.totals[1]);
  for (const state of states.toReversed().filter((each) => amounts[each] > 0 && each !== "excluded")) {
    $("bar").appendChild(el("span", { class: state, title: number(amounts[state]) + " " + state })).style.flexGrow = amounts[state];
  }
  const tile = (state, amount, label, detail) =>
    el("div", { class: "card tile" }, el("p", {}, mark(amount > 0 || state === "same" ? state : "excluded"), label), el("b", {}, number(amount)), el("small", {}, detail));
  $("tiles").append(
    tile("same", same, "Repos that match", "of " + count(repos.length, "repo")),
    tile("edited", differing, "Files that differ", "in " + count(having("differs").length, "repo")),
    tile("behind", amounts.behind + amounts.conflict, "Files behind", number(amounts.conflict) + " of them in conflict"),
    tile("conflict", data.stuck.length, "Stuck pull requests", "of " + number(open) + " open, " + number(failing) + " failing"),
    tile("deleted", unreadable, "Unreadable repos", unreadable > 0 ? "not counted as matching" : "every repo answered"),
  );
}

function drawFindings() {
  function card(title, about, items, item, empty) {
    if (items.length === 0 && !empty) return;
    const list = el("ul", {}, items.slice(0, LISTED).map(item));
    const all = () => show([title], el("ul", {}, items.map(item)));
    $("findings").append(el("section", { class: "card" }, el("h2", {}, title), el("p", { class: "quiet" }, items.length > 0 ? about : empty), list,
      items.length > LISTED && el("button", { type: "button", click: all }, "Show all " + number(items.length))));
  }
  const unread = (repo) => el("li", {}, el("button", { type: "button", class: "finding", click: () => showRepo(repo) },
    el("span", {}, el("span", {}, repo.at), el("code", {}, repo.why))));
  card("Shared edits", "These may belong in the template.", data.deviations, findingItem, "No two repos made the same edit.");
  card("Shared conflicts", "One line in the policy may settle each.", data.conflicts, findingItem);
  card("Stuck pull requests", "Failing, or open for " + data.oldDays + " days or more.", data.stuck, (each) => requestLine(each, each.at));
  card("Could not be read", "Nothing is known of their files.", having("unreadable"), unread);
}

const stacks = [...new Set(repos.map(({ stack }) => stack))].sort();
$("stack").append(...stacks.map((stack) => el("option", { value: stack }, stack)));
$("stack").hidden = stacks.length < 2;
for (const state of states.toReversed()) {
  const toggle = () => {
    if (!filter.states.delete(state)) filter.states.add(state);
    update();
  };
  $("states").append(el("button", { type: "button", value: state, title: MEANINGS[state], click: toggle }, mark(state), state + " ", el("small", {}, number(amounts[state]))));
}
$("filters").addEventListener("input", update);
$("clear").addEventListener("click", () => {
  clear();
  update();
  $("repo").focus();
});
drawTotals();
drawFindings();
update();
`,u=`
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
`;var d=n(75591);function f(e){let{satellites:t,time:n}=e,r=new Map;for(let e of t.flatMap(({files:e})=>e))r.set(e.path,(r.get(e.path)??0)+Number((0,i.A)(e)));let c=[...r].sort(([e,t],[n,r])=>r-t||(0,a.n6)(e,n)).map(([e])=>e),l=new Map(c.map((e,t)=>[e,t])),u=new Map,f=(e=``)=>(0,o.kY)(u,e,()=>u.size),p=e=>({...null,...e,url:/^https?:\/\//.test(e.url??``)?e.url:null,text:[(0,d.rW)(e),(0,d.XG)(e)].filter(Boolean).join(`, `)}),m=new Set([...e.deviations,...e.conflicts].flatMap(e=>e.satellites)),h=t.map(e=>{let{id:t,at:r,stack:a,status:o,files:s,differences:u,hidden:h}=e,g=c.map(()=>` `);for(let e of d.aN.toReversed())for(let t of s)t.state===e&&(g[l.get(t.path)??0]=`${d.aN.indexOf(e)}`);let _=(0,d.uD)(e,n).map(p);return{name:m.has(`${a}/${t}`)?`${a}/${t}`:t,at:r,stack:a,status:o,hidden:h,standing:(0,d.YP)(e),why:e.error??e.reason,cells:g.join(``),drift:s.filter(i.A).length,diffs:Object.fromEntries(u.map(({path:e,diff:t,note:n})=>[l.get(e),[f(t),f(n)]])),requests:_.sort((e,t)=>Number(t.isStuck)-Number(e.isStuck))}}),g=({standing:e,cells:t})=>e===`unreadable`?2:Number(t.includes(`0`));return{policy:e.policy,shard:e.shard,time:n,oldDays:d.iY,totals:(0,d.vA)(e),states:d.aN,amounts:(0,d.c0)(t.flatMap(({files:e})=>e)),paths:c,drift:c.map(e=>r.get(e)),repos:h.sort((e,t)=>g(t)-g(e)||t.drift-e.drift||(0,a.n6)(e.at,t.at)),deviations:(0,d.QD)(e).filter(e=>e.satellites.length>1).map(e=>({...null,...e,others:(0,d.nn)(e)})),conflicts:e.conflicts.map(({path:e,keys:t,satellites:n,hunks:r,prefer:i})=>({path:e,key:t.join(`, `),satellites:n,diff:r.length>0?(0,s.Id)(r,n[0]):``,prefer:i.length>0?[(0,s.rn)(i),(0,s.rn)(i,`template`)]:void 0})),stuck:(0,d.rn)(e).map(p),texts:[...u.keys()]}}let p=`
"use strict";
function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

/** Gives the function that shows a header row and so many rows. Each is a list of cells. */
function createGrid(grid, open) {
  const ROW_HEIGHT = 28, SPARE_ROWS = 3;
  const head = el("div", { role: "row", class: "head", "aria-rowindex": 1 });
  const body = el("div", { role: "rowgroup", class: "body" });
  const drawn = new Map();
  let rows = 0, columns = 0, cellsOf, active = [0, 0];
  grid.append(head, body);
  const cellAt = ([row, column]) => drawn.get(row)?.children[column];

  function draw() {
    const first = Math.max(Math.floor(grid.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const last = Math.min(first + Math.ceil((grid.clientHeight - head.offsetHeight) / ROW_HEIGHT) + 2 * SPARE_ROWS, rows);
    // The row with the focus stays, wherever the view has gone.
    const visible = new Set(rows > 0 ? [active[0]] : []);
    for (let row = first; row < last; row++) visible.add(row);
    for (const [row, node] of drawn) if (!visible.has(row) && drawn.delete(row)) node.remove();
    let next = null;
    for (const row of [...visible].sort((a, b) => b - a)) {
      if (!drawn.has(row)) {
        const node = el("div", { role: "row", "aria-rowindex": row + 2 }, cellsOf(row));
        node.style.top = row * ROW_HEIGHT + "px";
        drawn.set(row, body.insertBefore(node, next));
      }
      next = drawn.get(row);
    }
    cellAt(active)?.setAttribute("tabindex", 0);
  }

  function moveTo(row, column) {
    const left = cellAt(active);
    active = [Math.min(Math.max(row, 0), rows - 1), Math.min(Math.max(column, 0), columns - 1)];
    draw();
    const cell = cellAt(active);
    cell.focus({ preventScroll: true });
    if (left !== cell) left.removeAttribute("tabindex");
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  grid.addEventListener("scroll", draw);
  addEventListener("resize", draw);
  body.addEventListener("click", ({ target }) => {
    const cell = target.closest("[role=row] > *");
    if (!cell) return;
    moveTo(cell.parentNode.getAttribute("aria-rowindex") - 2, [...cell.parentNode.children].indexOf(cell));
    open(...active);
  });
  body.addEventListener("keydown", (event) => {
    const [row, column] = active;
    const page = Math.floor((grid.clientHeight - head.offsetHeight) / ROW_HEIGHT);
    const to = {
      ArrowUp: [row - 1, column], ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1], ArrowRight: [row, column + 1],
      PageUp: [row - page, column], PageDown: [row + page, column],
      Home: [event.ctrlKey ? 0 : row, 0], End: [event.ctrlKey ? rows : row, columns],
    }[event.key];
    if (to) moveTo(...to);
    else if (event.key === "Enter" || event.key === " ") open(row, column);
    else return;
    event.preventDefault();
  });

  return (header, amount, cells) => {
    [rows, columns, cellsOf, active] = [amount, header.length, cells, [0, 0]];
    head.replaceChildren(...header);
    body.replaceChildren();
    drawn.clear();
    body.style.height = rows * ROW_HEIGHT + "px";
    grid.setAttribute("aria-rowcount", rows + 1);
    grid.scrollTop = 0;
    draw();
  };
}
`+l,m=e=>`'sha256-${(0,r.createHash)(`sha256`).update(e).digest(`base64`)}'`;function h(e){let t=JSON.stringify(f(e),(e,t)=>typeof t==`string`?(0,c.gB)(t.replaceAll(`\r
`,`
`)):t).replaceAll(`<`,`\\u003c`);return`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${m(u)}; script-src ${m(p)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>Fleet audit</title>
<style>${u}</style>
</head>
<body>
<noscript>This page needs JavaScript. The JSON report holds the same.</noscript>
<header>
<p id="about"></p>
<h1 id="headline">Fleet audit</h1>
<div id="bar" role="img"></div>
</header>
<main>
<section id="tiles" aria-label="Totals"></section>
<section id="fleet" class="card" aria-label="Repos by files">
<div id="filters">
<input id="repo" type="search" placeholder="Filter repos" aria-label="Filter repos">
<input id="file" type="search" placeholder="Filter files" aria-label="Filter files">
<select id="stack" aria-label="Stack"><option value="">All stacks</option></select>
<label><input id="differing" type="checkbox"> Only what differs</label>
<label><input id="stuck" type="checkbox"> Stuck pull requests</label>
<button id="clear" type="button">Clear filters</button>
</div>
<div id="states" role="group" aria-label="Show only files in these states"></div>
<div id="grid" role="grid" aria-label="Repos by files" aria-describedby="keys" tabindex="-1"></div>
<footer><span id="shown" role="status"></span><span id="keys">Arrow keys move, Enter opens the diff, Esc closes it.</span></footer>
</section>
<aside id="findings" aria-label="Findings"></aside>
</main>
<dialog id="detail" aria-labelledby="title"><form method="dialog"><h2 id="title"></h2><button>Close</button></form><div id="content"></div></dialog>
<script id="data" type="application/json">${t}<\/script>
<script>${p}<\/script>
</body>
</html>
`}t.f=h}),8617:(function(e,t,n){var r=n(56093),i=n(66420),a=n(91021),o=n(46509),s=n(32031),c=n(75591);function l(e){let{path:t,key:n,diff:r,satellites:i,promote:a}=e,l=(0,c.nn)(e);return(0,o.qN)(`${(0,o.aY)(t)}${n?` at ${(0,o.aY)(n)}`:``} in **${(0,s.U9)(i.length,`repo`)}**: ${(0,s.Kf)(i.map(o.aY))}`,(0,o.Ty)(r),a&&(0,o.EU)(a,`sh`),l&&(0,o.CS)(l)).trimEnd()}function u(e,t){let{satellites:n,conflicts:s,time:u}=e,d=(0,c.QD)(e),[f,p,m]=(0,c.vA)(e),h=d.slice(0,10),g=n.filter(e=>(0,c.YP)(e)===`unreadable`).map(({at:e,error:t})=>[(0,o.aY)(e),(0,o.CS)((0,i.m)(t??``,400))]),_=(0,c.rn)(e).map(e=>[(0,o.nf)((0,o.aY)(e.at),e.url),(0,c.rW)(e),(0,c.XG)(e)]),v=n.filter(e=>(0,c.YP)(e)===`differs`).map(({at:e,status:t,files:n})=>[(0,o.aY)(e),t,(0,c.yU)(n.filter(r.A))]),y=s.map(({path:e,keys:t,satellites:n,hunks:r,prefer:i})=>(0,a.jS)({path:e,keys:t,rows:n.map(e=>({at:e})),example:{path:e,change:`conflict`,layer:``,sides:{id:``,kind:`lines`,hunks:r}},rules:i}));return(0,o.Uj)(t,`### Audit of ${f}`,`${p}. ${m}. As of ${u.slice(0,10)}.`,(0,o.Yc)([`Repo`,`Why`],g,(0,o.W1)(`repo`),`#### Could not be read`),(0,o.Yc)([`Repo`,`Checks`,`Open for`],_,(0,o.W1)(`pull request`),`#### Stuck pull requests`),{head:`#### Shared conflicts`,blocks:y,omitted:(0,o.W1)(`conflict`)},{head:`#### Top deviations`,blocks:h.map(l),omitted:(0,o.W1)(`deviation`)},(0,o.Yc)([`Repo`,`Status`,`Files`],v,(0,o.W1)(`repo`),`#### Repos that differ`))}t.J=10,t.n=u}),75591:(function(e,t,n){var r=n(56093),i=n(17766),a=n(32031);let o=[`conflict`,`behind`,`deleted`,`edited`,`excluded`,`same`];function s({status:e,files:t}){return e===`failed`?`unreadable`:t.some(r.A)?`differs`:e===`skipped`&&t.length===0?`skipped`:`same`}function c(e){let t={conflict:0,behind:0,deleted:0,edited:0,excluded:0,same:0};for(let{state:n}of e)t[n]++;return t}let l=e=>e.flatMap(([e,t])=>e>0?`${e} ${t}`:[]).join(`, `);function u(e){let t=c(e);return l(o.map(e=>[t[e],e]))}function d({at:e,pull_requests:t},n){return t.map(t=>{let r=t.opened===null?void 0:Math.max(Date.parse(n)-Date.parse(t.opened),0),i=r===void 0?void 0:Math.floor(r/864e5);return{...null,...t,at:e,days:i,isStuck:t.checks===`failing`||(i??0)>=14}})}function f({satellites:e,time:t}){let n=({checks:e})=>Number(e===`failing`);return e.flatMap(e=>d(e,t)).filter(({isStuck:e})=>e).sort((e,t)=>n(t)-n(e)||(t.days??0)-(e.days??0))}let p=({checks:e,unread:t})=>t?`checks unknown`:e===`none`?`no checks`:e,m=({days:e})=>e===void 0?``:e===0?`today`:(0,a.U9)(e,`day`),h=({others:e=0})=>e>0?`That brings ${(0,a.U9)(e,`other edit`)} to this file along. Add --patch to choose.`:void 0;function g({satellites:e,shard:t,time:n}){let r=e.map(s),i=e=>r.filter(t=>t===e).length,o=e.flatMap(e=>e.files),c=e.flatMap(e=>d(e,n)),f=e=>c.filter(e).length,p=(e,t)=>`${e}${t&&`: ${t}`}`;return[p((0,a.U9)(e.length,`satellite`)+(t===void 0?``:` in shard ${t}`),l([[i(`unreadable`),`could not be read`],[i(`differs`),i(`differs`)===1?`differs`:`differ`],[i(`same`),i(`same`)===1?`matches the template`:`match the template`],[i(`skipped`),`skipped`]])),p((0,a.U9)(o.length,`file`),u(o)),p((0,a.U9)(c.length,`open pull request`),l([[f(({checks:e})=>e===`failing`),`failing`],[f(({days:e=0})=>e>=14),`open for 14 days or more`],[f(({unread:e})=>e===!0),`with unknown checks`]]))]}function _({deviations:e}){let t=(0,i.$z)(e,({path:e,key:t,satellites:n})=>JSON.stringify([e,t,n]));return Array.from(t.values(),e=>{let t=e.find(({promote:e})=>e?.endsWith(`--templatize`))??e[0];return{...null,...t,diff:e.map(({diff:e})=>e).join(``),others:(t.others??0)-(e.length-1)}})}t.QD=_,t.XG=m,t.YP=s,t.aN=o,t.c0=c,t.iY=14,t.nn=h,t.rW=p,t.rn=f,t.uD=d,t.vA=g,t.yU=u}),32832:(function(e,t,n){var r=n(56093),i=n(66420),a=n(89228),o=n(8617),s=n(75591),c=n(91021),l=n(32031),u=n(1336),d=n(97144);let f=(e,t)=>t.length>0?[(0,l.bQ)(`bold`,e),...t,``]:[];function p(e){let t=e.map(e=>({...null,...e,files:e.files.filter(r.A)})).filter(({files:e})=>e.length>0).sort((e,t)=>t.files.length-e.files.length),n=t.slice(0,30).map(({at:e,status:t,files:n})=>[e,(0,l.bQ)(t===`conflict`?`red`:`dim`,t),(0,s.yU)(n),(0,l.bQ)(`dim`,(0,i.m)((0,l.Kf)(n.map(({path:e})=>e)),50))]);return[...(0,l.YB)(n,`  `),...(0,l.v)(t.length,30)]}let m=(e,t,n)=>[`  `,(0,l.bQ)(`bold`,e),`${t.length>0?` at ${(0,l.Kf)(t)}`:``} in ${(0,l.U9)(n.length,`repo`)}: ${(0,l.Kf)(n)}`];function h(e){let t=(0,s.QD)(e);return[...t.slice(0,o.J).flatMap(e=>{let{path:t,key:n,diff:r,satellites:i,promote:a}=e,o=(0,u.U)(r,`    `),c=(0,s.nn)(e);return[m(t,n?[n]:[],i),...o.slice(0,16),...o.length>16?[(0,l.bQ)(`dim`,`    \u2026 ${(0,l.U9)(o.length-16,`more line`)}`)]:[],...a?[(0,l.bQ)(`yellow`,`    ${a}`)]:[],...c?[(0,l.bQ)(`dim`,`    ${c}`)]:[]]}),...(0,l.v)(t.length,o.J)]}function g(e){let{satellites:t,conflicts:n,html:r,dashboard:i}=e,a=(0,s.rn)(e),o=a.slice(0,30).map(e=>[e.at,(0,l.bQ)(e.checks===`failing`?`red`:`dim`,(0,s.rW)(e)),(0,s.XG)(e),e.url??``]),u=n.flatMap(({path:e,keys:t,satellites:n,prefer:r})=>[m(e,t,n),...r.length>0?[[`    In treelay.yml, this keeps each repo's side: `,(0,l.bQ)(`yellow`,(0,c.rn)(r))]]:[]]),d=e=>t.filter(t=>(0,s.YP)(t)===e).flatMap(({at:e,error:t,reason:n})=>`${e}: ${t??n}`.split(`
`).map(e=>`  ${e}`)),[g,_,v]=(0,s.vA)(e);return[...f(`Repos that differ`,p(t)),...f(`Deviations, the most shared first`,h(e)),...f(`Shared conflicts`,u),...f(`Stuck pull requests`,[...(0,l.YB)(o,`  `),...(0,l.v)(a.length,30)]),...f(`Skipped`,d(`skipped`)),...f(`Could not be read`,d(`unreadable`)),(0,l.bQ)(`bold`,`${g}.`),`${_}.`,`${v}.`,...r?[`Page: ${r}`]:[],...i?[`Dashboard: ${i}`]:[]]}function _(e,t){let{satellites:n,html:r}=e,i=n.filter(e=>(0,s.YP)(e)===`unreadable`),c=n.some(e=>(0,s.YP)(e)===`differs`),l=n.flatMap(e=>e.pull_requests.flatMap(({url:e})=>e??[]));return{json:e,text:()=>g(e),markdown:t=>(0,o.n)(e,t),html:r?void 0:()=>(0,a.f)(e),problems:(0,d.G)(i,({error:e})=>e??``),outputs:{changed:String(c),"pull-requests":JSON.stringify(l),...r&&{html:r}},needsPerson:i.length>0||t&&c}}t.auditView=_})};