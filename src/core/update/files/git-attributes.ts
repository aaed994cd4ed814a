import { checkSize } from "../../data/limits.js";
import { ReconcileError } from "../../errors.js";
import { matcher } from "../../glob.js";
import { memoize, remember } from "../../memo.js";
import { gather } from "../../need.js";
import { prefixOf } from "../../paths.js";
import {
  type Entry,
  entryAt,
  isRegularFile,
  latin1Entry,
  latin1Of,
  overlay,
  sameEntry,
  type Tree,
  textOf,
  type Writes,
} from "../../tree.js";
import { isPackFile } from "../state/slots.js";

const MAX_ATTRIBUTES_MEGABYTES = 1;
/** Each wildcard multiplies the worst-case time of a failed match. */
const MAX_WILDCARDS = 6;

/** What one line of a `.gitattributes` sets for one attribute. */
interface Rule {
  matches(path: string): boolean;
  /** As it is written: `text`, `-text`, `!text` or `text=auto`. */
  setting: string;
}

const LINE = /^[ \t]*(?:"([^"\n]+)"|([^#\s]\S*))[ \t](.*)$/gm;

const parseRules = memoize((entry: Entry, file: string, name: string): Rule[] => {
  checkSize(entry.bytes, MAX_ATTRIBUTES_MEGABYTES, { file });
  return [...textOf(entry).matchAll(LINE)].flatMap(([, quoted, bare, rest = ""]) => {
    const settings = rest.split(/\s+/).map((each) => (each === "binary" ? "-text" : each));
    const setting = settings.findLast((each) => each.replace(/^[-!]|=.*/g, "") === name);
    const pattern = (quoted ?? bare ?? "").replace(/[{}()]/g, "\\$&");
    if (setting && pattern.split(/\*+/).length > MAX_WILDCARDS + 1) {
      const message = `The pattern "${pattern}" has more than ${MAX_WILDCARDS} wildcards.`;
      throw new ReconcileError("limit", { file, message, hint: "Write it as several patterns." });
    }
    const glob = pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`;
    return setting && glob ? [{ matches: matcher([glob]), setting }] : [];
  });
});

/** Finds, for a path, the line that decides the attribute `name`. May throw a `Need`. */
export function attributeIn(tree: Tree, name: string): (path: string) => { setting: string; file: string } | undefined {
  type ScopedRule = Rule & { prefix: string; file: string };
  const known = new Map<string, ScopedRule[]>();
  /** The rules that hold in a directory, named with its final slash. A later one wins. */
  const rulesIn = (prefix: string): ScopedRule[] =>
    remember(known, prefix, () => {
      const file = `${prefix}.gitattributes`;
      const entry = entryAt(tree, file);
      const own = () => (entry ? parseRules(entry, file, name) : []).map((rule) => ({ prefix, file, ...rule }));
      const outer = () => (prefix === "" ? [] : rulesIn(prefixOf(prefix.slice(0, -1))));
      return gather([outer, own], (read) => read()).flat();
    });
  return (path) => rulesIn(prefixOf(path)).findLast(({ prefix, matches }) => matches(path.slice(prefix.length)));
}

/**
 * The writes with the blobs that `git add` would store: a file that the attributes call text has LF line ends in a
 * commit, even under `eol=crlf`. With CRLF there, every clone would show it as modified. May throw a `Need`.
 */
export function asGitWouldAdd(writes: Writes, repo: Tree): Writes {
  const result = overlay(writes, repo);
  const [textAt, eolAt] = [attributeIn(result, "text"), attributeIn(result, "eol")];
  const isText = (path: string, content: string) => {
    const text = textAt(path)?.setting ?? "!text";
    if (text === "!text") return eolAt(path)?.setting.startsWith("eol=");
    if (text !== "text=auto") return text !== "-text";
    // Git's guess leaves alone what looks binary, and a file that was committed with CRLF.
    const old = entryAt(repo, path);
    return !/\0|\r(?!\n)/.test(content) && !(isRegularFile(old) && old.bytes.includes("\r\n"));
  };
  const added = new Map(writes);
  gather(writes, ([path, entry]) => {
    // Reading a pack's bytes would compress it, which a dry run never needs.
    if (isPackFile(path) || !isRegularFile(entry) || !entry.bytes.includes("\r\n")) return;
    const content = latin1Of(entry);
    if (!isText(path, content)) return;
    const blob = latin1Entry(content.replaceAll("\r\n", "\n"), entry.mode);
    if (sameEntry(blob, entryAt(repo, path))) added.delete(path);
    else added.set(path, blob);
  });
  return added;
}
