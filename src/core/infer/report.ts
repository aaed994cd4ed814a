import type { PolicyDraft } from "./draft.js";
import type { LeftOutReason } from "./kinds.js";
import { placeholdersIn, withLiquidOutputs } from "./liquid.js";
import { directoryOf } from "./write-draft.js";

/** What `init --from` found. */
export interface DraftReport {
  stacks: Array<{ name: string; template: string; repos: string[] }>;
  layers: Array<{
    directory: string;
    /** How many repos get the layer. */
    repos: number;
    /** `repos` counts those that have the file. The others exclude it. `uses` names facts and variables. */
    files: Array<{ path: string; repos: number; uses: string[] }>;
  }>;
  /** Paths that several repos have. With `repo`, only that repo's copy is left out. */
  leftOut: Array<{ path: string; reason: LeftOutReason; repo?: string }>;
  /** Repos that are not in the policy. */
  skipped: Array<{ at: string; reason: string }>;
  /** Entries whose location is made up, since their directory has no `origin`. */
  guessed: string[];
  /** It could not be found out whether the policy repo is public. */
  mayBePublic: boolean;
}

export function reportOf({ stacks, layers, leftOut }: PolicyDraft): Pick<DraftReport, "stacks" | "layers" | "leftOut"> {
  return {
    stacks: stacks.map(({ name, template, repos }) => ({
      name,
      template: directoryOf(template),
      repos: repos.map(({ at }) => at),
    })),
    layers: layers.map((layer) => ({
      directory: directoryOf(layer),
      repos: layer.repos.length,
      files: layer.files.map(({ path, holders, text }) => ({
        path: withLiquidOutputs(path),
        repos: holders.length,
        uses: [...new Set(placeholdersIn(text))],
      })),
    })),
    leftOut: leftOut.map((each) => ({ ...each, path: withLiquidOutputs(each.path) })),
  };
}
