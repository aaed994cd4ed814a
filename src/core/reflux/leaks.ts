import { asText } from "../layers/declaration.js";
import { remember } from "../memo.js";
import { type Entry, entryAt } from "../tree.js";
import { secretsIn } from "../update/secrets.js";
import { readBaseline } from "../update/state.js";
import { placeInRepo } from "../update/subjects.js";
import { type Linked, secretRefusal } from "./edits.js";

const known = new WeakMap<Linked["composition"], string[]>();

/** The secrets of this run, and those in the repo's files, which this run need not have been given. */
function secretsOf({ repo, state, composition }: Linked): string[] {
  const { scope, secrets, sampled } = composition.values;
  const given = [...secrets].filter((name) => !sampled.has(name)).map((name) => asText(scope[name]));
  const written = [...state.files].flatMap(([path, row]) => {
    const [stored, ours] = row.secret ? [readBaseline(repo, row), entryAt(repo, placeInRepo(repo, path, row))] : [];
    return stored && ours ? secretsIn(stored.bytes, ours.bytes) : [];
  });
  const spellings = (value: string) => [value, Buffer.from(value).toString("base64"), encodeURIComponent(value)];
  // A layer's file may indent a secret of several lines.
  return [...given, ...written].flatMap((value) => value.split("\n").flatMap((line) => spellings(line.trim())));
}

/** Refuses a layer's file that gains a secret. */
export function checkNoSecret(linked: Linked, path: string, before: Entry | undefined, after: Entry): void {
  const secrets = remember(known, linked.composition, () => secretsOf(linked).filter(Boolean));
  if (secrets.some((secret) => after.bytes.includes(secret) && !before?.bytes.includes(secret)))
    throw secretRefusal(path);
}
