"use strict";exports.id=1043,exports.ids=[1043],exports.modules={11043:(function(e,t,n){n.r(t),n.d(t,{pageWith:function(){return c}});var r=n(77598);let i=String.raw`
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
`,a=`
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
`,o=`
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
`+i,s=e=>`'sha256-${(0,r.createHash)(`sha256`).update(e).digest(`base64`)}'`;function c(e){return`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${s(a)}; script-src ${s(o)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>Fleet audit</title>
<style>${a}</style>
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
<script id="data" type="application/json">${e}<\/script>
<script>${o}<\/script>
</body>
</html>
`}})};