import type { Composition } from "../layers/compose/compose.js";
import { gather } from "../need.js";
import { isInState } from "../paths.js";
import { EMPTY_TREE, entryAt, entryOf, overlay, type Tree } from "../tree.js";
import { isManifest, keyChanges, ownKeys } from "./files/own-keys.js";
import { withKeys } from "./files/ownership.js";
import { listTrackedFiles } from "./files/tracked-files.js";
import { planUpdate, type UpdateInput, type UpdatePlan } from "./plan.js";
import type { MergeSettings } from "./plan-file.js";
import { followTemplateRenames } from "./renames/template-renames.js";
import { readState } from "./state/state.js";

export interface AdoptSettings extends MergeSettings {
  origin?: Composition;
}

/**
 * As `planUpdate`, but a repo with no state may name its `origin`: the template's output when the repo was made from it.
 * The repo is given the state that a compile would have left then, and takes an ordinary update from there.
 *
 * The origin is often a whole project skeleton, with source code, of which the new template manages a part. So a file
 * that only the origin has is left out of that state and stays as the repo's own, as does the rest of a manifest.
 */
export function planFromOrigin(input: UpdateInput, origin: (() => Composition | undefined) | undefined): UpdatePlan {
  const skeleton = input.state ? undefined : origin?.();
  if (!skeleton) return planUpdate(input);
  const composition = withoutOwnKeys(skeleton, input.composition);
  const whole = compileState(input, composition);
  const unmanaged = onlyInOrigin(input, composition, overlay(whole.writes));
  const isExcluded = (path: string) => unmanaged.has(path) || input.isExcluded?.(path) === true;
  const earlier = unmanaged.size > 0 ? compileState({ ...input, isExcluded }, composition) : whole;
  const repo = overlay(earlier.writes, input.repo);
  const plan = planUpdate({ ...input, repo, state: readState(repo) });
  const kept = gather(unmanaged, (path) => entryAt(repo, path) && !plan.writes.has(path)).filter(Boolean).length;
  const note = `Files that only the old template has stay as the repo's own (${kept}). "remove" can delete them.`;
  return {
    ...plan,
    adoption: true,
    behind: true,
    review: kept > 0 ? [...plan.review, note] : plan.review,
    revs: new Map([...earlier.revs, ...plan.revs]),
    writes: new Map([...earlier.writes, ...plan.writes]),
  };
}

/** `origin`, with only the template's keys in each manifest of which `template` supplies a part. */
function withoutOwnKeys(origin: Composition, template: Composition): Composition {
  const files = gather(origin.files, ([path, file]) => {
    const part = template.files.get(path);
    if (!isManifest(path) || !part || part.blocks?.only) return [path, file] as const;
    const own = ownKeys(path, keyChanges(path, part.entry, file.entry) ?? []).map(({ pointer }) => pointer);
    const entry = entryOf(withKeys(path, file.entry.bytes, part.entry.bytes, own), file.entry.mode);
    return [path, { ...file, entry }] as const;
  });
  // The baseline of a file with a secret is composed again, from stand-ins.
  const withValues: Composition["withValues"] = (values) => withoutOwnKeys(origin.withValues(values), template);
  return { ...origin, files: new Map(files), withValues };
}

/** The state that compiling `composition` into an empty directory would write. */
function compileState(input: UpdateInput, composition: Composition): Pick<UpdatePlan, "writes" | "revs"> {
  const { writes, revs } = planUpdate({ ...input, repo: EMPTY_TREE, composition });
  return { writes: new Map([...writes].filter(([path]) => isInState(path))), revs };
}

/** The origin's files that the new template has neither at the same path nor renamed. `stateOnly` holds no other file. */
function onlyInOrigin(input: UpdateInput, origin: Composition, stateOnly: Tree): Set<string> {
  // With every file missing, renames are looked for among all of them, and not only among the edited ones.
  const sides = { ...input, repo: stateOnly, state: readState(stateOnly) };
  const dropped = followTemplateRenames(sides, listTrackedFiles(sides)).filter(({ path, basePath, base, template }) => {
    // An empty file, such as a package's `__init__.py`, is like any other of its name.
    if (path !== basePath) return origin.files.get(basePath)?.entry.bytes.length === 0;
    return !template && !base?.onlyBlocks;
  });
  return new Set(dropped.map(({ basePath }) => basePath));
}
