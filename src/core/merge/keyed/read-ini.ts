import { squeeze } from "../../text.js";
import { indentOf } from "../text/diff.js";
import { bodyOf, commentOf, type KeyedEntry, leafOf, type Reader, rootEntry, syntaxError } from "./entry.js";
import { requirementOf } from "./read-dependencies.js";
import { type Extent, flatReader, type Statement, splitStatements, untilNoBackslash } from "./statements.js";

const COMMENT = /^[#;]/;
const SECTION = /^\[(.+)\]\s*(?:[#;].*\s*)?$/;

/** As in Python's `configparser`, a value goes on while lines are indented further, across blank lines and comments. */
const whileIndented: Extent = (lines, first) => {
  const indent = indentOf(lines[first] as string);
  let last = first;
  for (let at = first + 1; at < lines.length && !SECTION.test((lines[first] as string).trim()); at++) {
    const line = lines[at] as string;
    if (line.trim() === "") continue;
    if (indentOf(line) > indent) last = at;
    else if (!COMMENT.test(line.trim())) break;
  }
  return last;
};

/** Values with an item a line, to which both sides may add. Any other, such as tox's `commands`, merges as text. */
const REQUIREMENTS = /^(deps|\w*requires|tests_require)$|^options\.extras_require /;
const ASSIGNMENTS = /^(set_?env|project_urls)$|^options\.entry_points /;
const SETS =
  /^(extend.)?(omit|include|exclude\w*|ignore|select|source|disable\w*|enable\w*|filterwarnings|markers|classifiers|keywords|license_files|extras|pass_?env|env_?list|packages|py_modules|testpaths|norecursedirs|allowlist_externals|per.file.ignores|plugins)$/;

/** pylint and mypy split these at commas only. */
const NEEDS_COMMAS = /^((dis|en)able(_error_code)?|plugins)$/;

function listOf(section: string, key: string, lines: string): KeyedEntry[] | undefined {
  const isIn = (names: RegExp) => names.test(key) || names.test(`${section} `);
  if (![REQUIREMENTS, ASSIGNMENTS, SETS].some(isIn)) return undefined;
  const itemOf = (item: Statement) => {
    if (item.isComment) return commentOf(item.before, item.text);
    if (isIn(REQUIREMENTS)) return requirementOf(item);
    return leafOf(squeeze(item.text.replace(isIn(ASSIGNMENTS) ? /=.*/s : /,\s*$/, "")), item.before, item.text);
  };
  const items = splitStatements(lines, COMMENT, untilNoBackslash).statements.map(itemOf);
  // An item that both sides put after the last would need a comma that neither wrote.
  const commas = items.filter(({ isEntry }) => isEntry).map(({ head }) => /,\s*(#.*\s*)?$/.test(head));
  return new Set(commas).size > 1 || (NEEDS_COMMAS.test(key) && commas.includes(false)) ? undefined : items;
}

function settingOf(section: string | undefined, { before, text, line }: Statement, file: string): KeyedEntry {
  // Outside a section, `key: value` is more likely YAML, as in `cloud.cfg`.
  const setting = section === undefined ? /^([^=\s]+)[ \t]*=/ : /^([^=:\n]+)[=:]|^([\w.-]+)(?=[ \t]*\n$)/;
  const [start, name, flag] = setting.exec(text) ?? [];
  if (start === undefined) throw syntaxError(file, line, 'Expected "key = value" or "[section]".');
  const key = (name ?? flag ?? "").trim();
  const id = key.toLowerCase();
  const [first = "", ...others] = text.slice(start.length).split("\n");
  const items = first.trim() === "" ? listOf(section ?? "", id, others.join("\n")) : undefined;
  if (items) return { ...leafOf(key, before, `${start}${first}\n`, id, id), body: bodyOf("list", items) };
  const value = `${id}=${[first, ...others].map((each) => each.trim()).join("\n")}`;
  // Most tools read `line-length` as `line_length`.
  return { ...leafOf(key, before, text, value, id), name: id.replaceAll("-", "_") };
}

function readSections(source: string, file: string, extent?: Extent): KeyedEntry {
  const { statements, close } = splitStatements(source, COMMENT, extent);
  const top: KeyedEntry[] = [];
  let entries = top;
  let section: string | undefined;
  for (const statement of statements) {
    const { before, text, isComment } = statement;
    const name = SECTION.exec(text)?.[1];
    if (isComment) entries.push(commentOf(before, text));
    else if (name === undefined) entries.push(settingOf(section, statement, file));
    else {
      // Comments directly above a header are about its section.
      let start = entries.length;
      while (entries[start - 1]?.isEntry === false && !(entries[start]?.before ?? before).includes("\n")) start--;
      for (const comment of entries.splice(start)) top.push(comment);
      [entries, section] = [[], name];
      top.push({ ...leafOf(name, before, text, `[${name}]`, `[${name}]`), body: bodyOf("map", entries) });
    }
  }
  return rootEntry(top, close);
}

export const readIni: Reader = (text, file) => readSections(text, file, whileIndented);

/** In an `.editorconfig`, an indented line does not continue the value above it. */
export const readEditorConfig: Reader = (text, file) => readSections(text, file);

/** A reader of assignments with no sections. `start` matches up to the value, and captures the key. */
function assignments(comment: RegExp, start: RegExp, extent: Extent): Reader {
  const entryOf = ({ before, text, line }: Statement, file: string) => {
    const [head, key] = start.exec(text) ?? [];
    if (!head || !key) throw syntaxError(file, line, 'Expected "key=value".');
    return leafOf(key, before, text, `${squeeze(head.replace(/[=:\s]*$/, ""))}=${text.slice(head.length)}`);
  };
  return flatReader(comment, entryOf, extent);
}

export const readProperties = assignments(/^[#!]/, /^((?:\\.|[^\s=:\\])+)[ \t]*[=:]?[ \t]*/, untilNoBackslash);

const untilClosingQuote: Extent = (lines, first) => {
  const [, quote, rest = ""] = /^[^=]*=[ \t]*(["'`])(.*)/.exec(lines[first] as string) ?? [];
  const closes = (text: string) => (quote === '"' ? text.replace(/\\./g, "") : text).includes(quote ?? "");
  let last = first;
  while (last + 1 < lines.length && !closes(last === first ? rest : (lines[last] as string))) last++;
  return last;
};

export const readDotenv = assignments(/^#/, /^(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*/, untilClosingQuote);
