/** The rest of the page's script: totals, filters, findings and the dialog. `data` is what `pageData` gives. */
export const PAGE_SCRIPT = String.raw`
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
`;
