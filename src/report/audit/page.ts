import { createHash } from "node:crypto";
import { GRID_SCRIPT } from "./page-grid.js";
import { PAGE_SCRIPT } from "./page-script.js";
import { PAGE_STYLE } from "./page-style.js";

const SCRIPT = GRID_SCRIPT + PAGE_SCRIPT;
const hash = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The page's markup, style and script. `data` is JSON that contains no `<`. */
export function pageWith(data: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${hash(PAGE_STYLE)}; script-src ${hash(SCRIPT)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>Fleet audit</title>
<style>${PAGE_STYLE}</style>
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
<script id="data" type="application/json">${data}</script>
<script>${SCRIPT}</script>
</body>
</html>
`;
}
