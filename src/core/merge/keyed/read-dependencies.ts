import { squeeze } from "../../text.js";
import { bodyOf, commentOf, type KeyedEntry, leafOf, type Reader, rootEntry, syntaxError } from "./entry.js";
import { flatReader, type Statement, splitStatements, untilNoBackslash } from "./statements.js";

const REQUIREMENT = /^([a-z\d][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:$|[<>=!~@;(\\]|--)/i;
/** A repository at any revision, and a package under one of tox's conditions. */
const SUBJECT = /\bgit\+\S+(?=@[^/\s]*$)|^[\w{},!-]+: [\w.-]+/;
/** Options of which a file has one. */
const SINGLE_OPTION = /^(?:-i|--index-url)\b/;

/** One of pip's requirements. A package may be listed once for each environment marker. */
export function requirementOf({ before, text }: Statement): KeyedEntry {
  const rule = squeeze(text.replace(/(^|\s)#.*/g, "").replaceAll("\\\n", " "));
  const name = REQUIREMENT.exec(rule)?.[1];
  if (!name) {
    return { ...leafOf(SINGLE_OPTION.test(rule) ? "--index-url" : rule, before, text), name: SUBJECT.exec(rule)?.[0] };
  }
  const marker = /;(.*?)(?: --|$)/.exec(rule)?.[1]?.replace(/["'\s]/g, "") ?? "";
  const id = name.toLowerCase().replace(/[-_.]+/g, "-");
  return { ...leafOf(name, before, text, text.replace(/\s/g, ""), `${id};${marker}`), name: id };
}

export const readRequirements = flatReader(/^#/, requirementOf, untilNoBackslash);

export const readToolVersions = flatReader(/^#/, ({ before, text }) => leafOf(text.replace(/\s.*/s, ""), before, text));

const GO_SETTINGS = /^(module|go|toolchain)$/;
const GO_LISTS = /^(require|replace|exclude|retract|tool|godebug|ignore)$/;

function goEntryOf(verb: string, before: string, text: string): KeyedEntry {
  const rule = squeeze(text.replace(/\/\/.*/, ""));
  // A module is required once, but may be excluded or replaced at several versions.
  return leafOf((verb === "require" ? rule.split(" ")[0] : rule.split(/ ?=/)[0]) as string, before, text);
}

/** A `require` has the pointer `/require/<module>`, in a block or on a line of its own. */
export const readGoMod: Reader = (source, file) => {
  const { statements, close } = splitStatements(source, /^\/\//);
  const entries: KeyedEntry[] = [];
  let block: KeyedEntry | undefined;
  for (const { before, text, isComment, line } of statements) {
    const [prefix = "", verb = ""] = /^(\w*)[ \t]*/.exec(text) ?? [];
    const rest = text.slice(prefix.length);
    if (isComment) (block?.body?.children ?? entries).push(commentOf(before, text));
    else if (block?.body && text.startsWith(")")) {
      block.body.close = before + text;
      block = undefined;
    } else if (block) block.body?.children.push(goEntryOf(block.key, before, text));
    else if (GO_SETTINGS.test(verb)) entries.push(leafOf(verb, before, text));
    else if (!GO_LISTS.test(verb)) throw syntaxError(file, line, "Expected a directive of go.mod.");
    else if (/^\(\s*(\/\/.*\s*)?$/.test(rest)) {
      block = { ...leafOf(verb, before, text, verb), body: bodyOf("group", []) };
      entries.push(block);
    } else {
      const entry = goEntryOf(verb, prefix, rest);
      entries.push({ ...leafOf(verb, before, "", verb, `${verb} ${entry.id}`), body: bodyOf("group", [entry]) });
    }
  }
  if (block) throw syntaxError(file, statements.at(-1)?.line, 'Expected ")".');
  return rootEntry(entries, close);
};
