import { byPath, maxBy } from "../collections.js";
import { nameFormsOf } from "../infer/names.js";
import type { Values } from "../layers/variables/variables.js";
import { remember } from "../memo.js";
import { knownValues } from "../reflux/known-values.js";
import { findValue } from "../reflux/retemplate.js";
import type { AuditedEdit } from "./edits.js";
import type { AuditedFile } from "./file-states.js";
import type { Deviation } from "./report.js";

/*
 * Each edit can be generalized in a few ways: as it is, or with the repo's names and values as placeholders. It joins the
 * generalization that most repos share. Among the repos `api`, `web` and `cli`:
 *
 *   api adds "image: api"   web adds "image: web"   cli adds "image: cli"   ->  one deviation, "image: {{ facts.slug }}"
 *   api adds "docs: /api"   web adds "docs: /api"   cli adds "docs: /api"   ->  one deviation, as it is
 */

type Names = ReadonlyArray<readonly [name: string, value: string]>;

/** One way to generalize a repo's edits. `promote --templatize` can write only some. */
interface Generalization {
  names: Names;
  canTemplatize: boolean;
}

export function generalizationsOf(location: string, values: Values): Generalization[] {
  const known = knownValues(values);
  const isSlug = ([name]: Names[number]) => name === "facts.slug";
  const [slug, variables] = [known.filter(isSlug), known.filter((each) => !isSlug(each))];
  const spelt = nameFormsOf([location]).map(({ name, of }) => [name, of(location)] as const);
  return [
    ...[[], slug, [...slug, ...variables], known].map((names) => ({ names, canTemplatize: true })),
    ...[spelt, [...spelt, ...variables]].map((names) => ({ names, canTemplatize: false })),
  ];
}

function withPlaceholders(text: string, names: Names): string {
  const [first, ...rest] = names;
  if (!first) return text;
  const [name, value] = first;
  let done = "";
  let left = text;
  for (let at = findValue(left, value); at >= 0; at = findValue(left, value)) {
    done += `${withPlaceholders(left.slice(0, at), rest)}{{ ${name} }}`;
    left = left.slice(at + value.length);
  }
  return done + withPlaceholders(left, rest);
}

interface EditedRepo {
  name: string;
  generalizations: readonly Generalization[];
  files: readonly AuditedFile[];
}

interface Occurrence {
  name: string;
  file: AuditedFile;
  edit: AuditedEdit;
  generalization: Generalization;
}

/** Equal edits as one, the most shared first. */
export function deviationsOf(repos: readonly EditedRepo[]): Deviation[] {
  const support = new Map<string, Set<string>>();
  const all = repos.flatMap(({ name, generalizations, files }) =>
    files.flatMap((file) =>
      (file.edits ?? []).map((edit) => {
        const keys = generalizations.map(({ names }) => `${file.path}\0${withPlaceholders(edit.identity, names)}`);
        for (const key of keys) remember(support, key, () => new Set()).add(name);
        return { name, file, edit, generalizations, keys };
      }),
    ),
  );
  const groups = new Map<string, Map<string, Occurrence>>();
  for (const { generalizations, keys, ...member } of all) {
    const key = maxBy(keys, (each) => support.get(each)?.size ?? 0);
    const generalization = generalizations[keys.indexOf(key)] as Generalization;
    const group = remember(groups, key, () => new Map());
    remember(group, member.name, () => ({ ...member, generalization }));
  }
  return Array.from(groups.values(), (group) => describe([...group.values()])).sort(
    (a, b) => b.satellites.length - a.satellites.length || byPath(a, b),
  );
}

function describe(members: readonly Occurrence[]): Deviation {
  const { file, edit, generalization } = members[0] as Occurrence;
  const isLiteral = members.every((each) => each.edit.identity === edit.identity);
  const shown = (text: string) => (isLiteral ? text : withPlaceholders(text, generalization.names));
  return {
    path: file.path,
    key: edit.key ? shown(edit.key) : undefined,
    diff: edit.diff().replace(/^[ +-].*/gm, shown),
    satellites: members.map(({ name }) => name),
    ...(members.length > 1 && promotion(members, isLiteral)),
  };
}

/** Quoted for a POSIX shell. */
const quote = (word: string) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The command takes the edit from the repo that brings the fewest others with it. */
function promotion(members: readonly Occurrence[], isLiteral: boolean): Pick<Deviation, "promote" | "others"> {
  const [best] = members
    .filter(({ file, generalization }) => file.canPromote && (isLiteral || generalization.canTemplatize))
    .flatMap(({ name, file: { path, edits = [] }, edit }) => {
      const byKey = edit.key && edits.length > 1;
      const brought = byKey ? edits.filter(({ key }) => key === edit.key) : edits;
      if (brought.some(({ isSecret }) => isSecret)) return [];
      return { name, what: byKey ? `${path}#${edit.key}` : path, others: brought.length - 1 };
    })
    .sort((a, b) => a.others - b.others || a.what.length - b.what.length);
  // A report escapes control characters, so the printed command would name something else.
  if (!best || /\p{C}/u.test(best.name + best.what)) return {};
  const from = `--from${best.name.startsWith("-") ? "=" : " "}${quote(best.name)}`;
  const promote = `stagefreight promote ${from} ${quote(best.what.replace(/^-/, "./-"))}${isLiteral ? "" : " --templatize"}`;
  return { promote, others: best.others || undefined };
}
