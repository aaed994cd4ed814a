import { type DataNode, fromPlain, isNull } from "../data/node.js";
import { attempt, orNothing, ReconcileError } from "../errors.js";
import { matcher, scopeOf } from "../glob.js";
import type { Detection, Detector, DetectRule } from "../layers/variables/detect-rule.js";
import { once } from "../memo.js";
import { printData } from "../merge/document/data.js";
import { valueAt } from "../merge/layering/value-at.js";
import { gather } from "../need.js";
import {
  type Entry,
  entryAt,
  isRegularFile,
  latin1Entry,
  latin1Of,
  MODE,
  subtree,
  type Tree,
  textOf,
  walk,
} from "../tree.js";
import { NOT_CONTENT } from "./changes.js";
import { isUnedited, type RepoView } from "./files/checkout.js";
import { indexFile, MAIN } from "./state/slots.js";
import { readBaseline, readRows } from "./state/state.js";
import type { BaselineFile } from "./state/state-index.js";

/*
 * Detection must not see the template's own output, or a value could never change again. Nor may it lose what it found
 * once the template has written that back:
 *
 *   repo's own   baseline   row's `supplied`   detected
 *   none         node: 22   "22"               no, so a new default of 24 arrives
 *   node: 20     node: 20   null               yes, although the repo and the baseline agree
 *
 * The record is in the file's row, so it merges along with the baseline, and a forge can give it as text.
 */

/** In `supplied`, the pointer of a whole file. */
const WHOLE = "";

/** What the rules will read, so that a forge can be asked for it in one batch. */
function readsOf(rules: readonly DetectRule[]) {
  const scopes = rules.filter(({ pointer }) => !pointer).map(({ files }) => scopeOf(files));
  return {
    texts: [indexFile(MAIN), ...rules.filter(({ pointer }) => pointer).map(({ files }) => files)],
    ids: scopes.filter(({ depth }) => depth === 0).map(({ base }) => base),
    listings: scopes.filter(({ depth }) => depth === 1).map(({ base }) => base),
  };
}

export function detectorFor(view: RepoView): Detector {
  const rows = once(() => readRows(view.repo));
  const baseAt = (path: string) => rows().get(path)?.file;
  return {
    prepare: (rules) => view.repo.expect?.(readsOf(rules)),
    detect: (rule) =>
      rule.pointer ? detectValue(view.repo, rule, rule.pointer, baseAt) : detectFiles(view, rule, baseAt),
  };
}

type BaseAt = (path: string) => BaselineFile | undefined;

/** The repo's files that match the glob. No directory is listed that the glob cannot reach. */
function matchingFiles({ repo, checkout }: RepoView, glob: string): Array<[string, Entry]> {
  const { base, depth } = scopeOf(glob);
  if (depth === 0) {
    const entry = entryAt(repo, base);
    return entry && entry.mode !== MODE.submodule && !checkout?.isIgnored(base) ? [[base, entry]] : [];
  }
  const prefix = base && `${base}/`;
  const matches = matcher([glob]);
  const listed = depth === 1 ? repo.filesIn?.(base) : undefined;
  const files = walk(listed ? { children: () => listed } : subtree(repo, base), (path, name, node) => {
    const isOut =
      "children" in node ? path.split("/").length >= depth : node.mode === MODE.submodule || !matches(prefix + path);
    return isOut || NOT_CONTENT.has(name) || name.endsWith(".rej") || checkout?.isIgnored(prefix + path) === true;
  });
  return [...files].map(([path, entry]) => [prefix + path, entry]);
}

/**
 * Whether the repo's file is the template's own output. A forge cannot give the baseline, so both line ends are tried.
 */
function isSupplied({ repo, checkout }: RepoView, ours: Entry, base: BaselineFile | undefined): boolean {
  if (!base || base.supplied?.[WHOLE] === null) return false;
  if (ours.id === base.id) return true;
  if (checkout) return !base.onlyBlocks && isUnedited(repo, { mode: base.mode, id: ours.id, bytes: ours.bytes }, base);
  const text = latin1Of(ours);
  return ["\n", "\r\n"].some((end) => latin1Entry(text.replace(/\r?\n/g, end)).id === base.id);
}

function detectFiles(view: RepoView, { files, at }: DetectRule, baseAt: BaseAt): Detection {
  const found = gather(matchingFiles(view, files), ([path, entry]) =>
    isSupplied(view, entry, baseAt(path)) ? [] : path,
  );
  const own = new Set(found.flat());
  return { value: fromPlain(own.size > 0, at), suppliedIn: (path) => (own.has(path) ? { [WHOLE]: null } : undefined) };
}

/** While one of our conflicts is open, the repo's side of it counts. */
const OPEN_CONFLICT = /^<{7} repo\r?\n([\s\S]*?)^\|{7} base\r?\n[\s\S]*?^>{7} .*\r?\n?/gm;

function detectValue(repo: Tree, { files: file, at }: DetectRule, pointer: string, baseAt: BaseAt): Detection {
  const read = (entry: Entry | undefined): DataNode | undefined => {
    const node = isRegularFile(entry)
      ? valueAt({ file, text: textOf(entry).replace(OPEN_CONFLICT, "$1") }, pointer)
      : undefined;
    return isNull(node) ? undefined : node;
  };
  const printed = (entry: Entry | undefined) => {
    const node = orNothing(() => read(entry));
    return node ? printData(node) : null;
  };
  const ours = entryAt(repo, file);
  const found = attempt(() => read(ours));
  if (found instanceof ReconcileError) {
    const hint = `Mend it, or give the variable a value: ${at.file ?? "the template"} detects ${pointer} in this file.`;
    throw new ReconcileError("variable", found.amend(() => ({ hint })).problems);
  }
  const suppliedBy = (base: BaselineFile) => {
    const recorded = base.supplied?.[pointer];
    return recorded !== undefined ? recorded : printed(ours?.id === base.id ? ours : readBaseline(repo, base));
  };
  const base = found && baseAt(file);
  const own = found && (!base || suppliedBy(base) !== printData(found)) ? found : undefined;
  return {
    value: own,
    suppliedIn(path, output) {
      if (path !== file) return undefined;
      const value = printed(output);
      return { [pointer]: own && printData(own) === value ? null : value };
    },
  };
}
