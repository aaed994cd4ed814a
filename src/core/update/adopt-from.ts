import type { Composition } from "../layers/compose/compose.js";
import { isInState } from "../paths.js";
import { EMPTY_TREE, overlay } from "../tree.js";
import { planUpdate, type UpdateInput, type UpdatePlan } from "./plan.js";
import type { MergeSettings } from "./plan-file.js";
import { readState } from "./state/state.js";

export interface AdoptSettings extends MergeSettings {
  origin?: Composition;
}

/**
 * As `planUpdate`, but a repo with no state may name its `origin`: the template's output when the repo was made from it.
 * The repo is given the state that a compile would have left then, and takes an ordinary update from there.
 */
export function planFromOrigin(input: UpdateInput, origin: (() => Composition | undefined) | undefined): UpdatePlan {
  const composition = input.state ? undefined : origin?.();
  if (!composition) return planUpdate(input);
  const compiled = planUpdate({ ...input, repo: EMPTY_TREE, composition });
  const earlier = new Map([...compiled.writes].filter(([path]) => isInState(path)));
  const repo = overlay(earlier, input.repo);
  const plan = planUpdate({ ...input, repo, state: readState(repo) });
  const revs = new Map([...compiled.revs, ...plan.revs]);
  return { ...plan, adoption: true, behind: true, revs, writes: new Map([...earlier, ...plan.writes]) };
}
