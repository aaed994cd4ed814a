import { posix } from "node:path";
import { asText } from "../layers/variables/declaration.js";
import { remember } from "../memo.js";
import { type Entry, entryAt } from "../tree.js";
import { secretsIn } from "../update/files/secrets.js";
import { pathInRepo } from "../update/files/tracked-files.js";
import { readBaseline } from "../update/state/state.js";
import { type Edit, type LinkedRepo, secretRefusal } from "./edits.js";

const known = new WeakMap<LinkedRepo["composition"], string[]>();

function spellingsOf(secrets: readonly string[]): string[] {
  // A layer's file may indent a secret of several lines.
  const lines = secrets.flatMap((secret) => secret.split("\n").map((line) => line.trim())).filter(Boolean);
  return lines.flatMap((line) => [line, Buffer.from(line).toString("base64"), encodeURIComponent(line)]);
}

/** The secrets of this run, and those in the repo's files, which this run need not have been given. */
function secretsOf({ repo, state, composition }: LinkedRepo): string[] {
  const { scope, secrets, sampled } = composition.values;
  const explicit = [...secrets].filter((name) => !sampled.has(name)).map((name) => asText(scope[name]));
  const written = [...state.files].flatMap(([path, row]) => {
    const [stored, ours] = row.secret ? [readBaseline(repo, row), entryAt(repo, pathInRepo(repo, path, row))] : [];
    return stored && ours ? secretsIn(stored.bytes, ours.bytes) : [];
  });
  return spellingsOf([...explicit, ...written]);
}

/** A new file may be one that the repo has moved, so it is read against each missing file that holds a secret. */
function movedSecrets({ repo, state }: LinkedRepo, edit: Edit): string[] {
  const bytes = edit.base ? undefined : edit.ours?.bytes;
  if (!bytes) return [];
  const found = [...state.files].flatMap(([path, row]) => {
    const stored = row.secret && !entryAt(repo, pathInRepo(repo, path, row)) && readBaseline(repo, row);
    if (!stored) return [];
    // A secret that fills its whole line matches any line, so count it only in a file of the same name.
    const lines = posix.basename(path) === posix.basename(edit.path) ? [] : bytes.toString().split(/\r?\n/);
    return secretsIn(stored.bytes, bytes).filter(
      (value) => !lines.some((line) => line.trim().startsWith(value.trim())),
    );
  });
  return spellingsOf(found);
}

/** Refuses a layer's file that gains a secret. */
export function checkNoSecret(linked: LinkedRepo, edit: Edit, before: Entry | undefined, after: Entry): void {
  const secrets = remember(known, linked.composition, () => secretsOf(linked)).concat(movedSecrets(linked, edit));
  if (secrets.some((secret) => after.bytes.includes(secret) && !before?.bytes.includes(secret)))
    throw secretRefusal(edit.path);
}
