import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { diskTree } from "../../adapters/disk/tree.js";
import { entriesOf, nodeAt } from "../../core/data/node.js";
import { parseYaml } from "../../core/data/yaml.js";
import { type Problem, ReconcileError } from "../../core/errors.js";
import type { Composition } from "../../core/layers/compose/compose.js";
import type { Graph } from "../../core/layers/graph/graph.js";
import { MANIFEST_FILES } from "../../core/layers/graph/manifest.js";
import { distinct, inspect } from "../../core/layers/inspect/inspect.js";
import { runWithLoads } from "../../core/need.js";
import type { OnError } from "../../core/on-error.js";
import { CONFIG_FILE } from "../../core/paths.js";
import { entryAt, textOf } from "../../core/tree.js";
import { LOCK_FILE } from "../../core/update/state/state-files.js";
import type { Context } from "../context.js";
import type { PinOptions } from "../options.js";
import { readInputs, type ValueParams } from "../template/collect-values.js";
import { openTemplate } from "../template/open-template.js";

export interface InspectOptions extends Pick<ValueParams, "set" | "answers">, PinOptions {
  /** A template's directory or ref, a destination, or a satellite's clone. Default: the current directory. */
  dir?: string;
}

/** The template or destination that `plan` and `explain` read. A variable with no value gets a sample. */
interface Inspected {
  graph: Graph;
  compose(): Promise<Composition>;
  isDestination: boolean;
}

/** No output holds a manifest, so a directory with one is a template, even if some policy governs it too. */
export function directoryKind(dir: string, { cwd }: Context): "template" | "policy" | "destination" {
  const has = (path: string) => existsSync(resolve(cwd, dir, path));
  if (has(CONFIG_FILE) && listsStacks(resolve(cwd, dir))) return "policy";
  return has(LOCK_FILE) && !MANIFEST_FILES.some(has) ? "destination" : "template";
}

function listsStacks(directory: string): boolean {
  const entry = entryAt(diskTree(directory), CONFIG_FILE);
  const text = entry ? textOf(entry) : "";
  if (!text.includes("governance")) return false;
  const node = parseYaml(text, { file: CONFIG_FILE }, "config");
  return [...entriesOf(nodeAt(node, "governance")).keys()].some((key) => key !== "source" && key !== "exclude");
}

/** A fault in a file that is not `isRequested` is only a warning. */
export async function openInspected(
  options: InspectOptions,
  context: Context,
  isRequested = (_: string) => true,
): Promise<Inspected> {
  const spared: Problem[] = [];
  const spares = (path: string, problems: readonly Problem[]) => !isRequested(path) && spared.push(...problems) > 0;
  const warn = (problems: readonly Problem[]) =>
    distinct([...problems, ...spared]).forEach((each) => void context.warn(each));
  const { dir = ".", frozen, cacheDir, updateRefs, noLock } = options;
  const kind = directoryKind(dir, context);
  if (kind === "destination") {
    const { openDestination } = await import("../directory/destination.js");
    const onError: OnError = (error, _, path) => {
      if (path === undefined || !spares(path, error.problems)) throw error;
    };
    const { graph, composition } = await openDestination(
      dir,
      { ...options, samples: true, recorded: true, onError },
      context,
    );
    warn([]);
    return { graph, compose: async () => composition, isDestination: true };
  }
  if (kind === "policy" && !MANIFEST_FILES.some((name) => existsSync(resolve(context.cwd, dir, name)))) {
    const hint =
      "Name one of its templates, or see the whole fleet with `stagefreight governance reconcile --dry-run`.";
    throw new ReconcileError("usage", { message: `${dir} is a policy repo, not a template.`, hint });
  }
  const { graph } = await openTemplate(dir, { frozen, cacheDir, updateRefs, noLock, reviewed: true }, context);
  const compose = async () => {
    const inputs = await readInputs(graph, { ...options, samples: true }, context);
    const { composition, errors, doubts } = await runWithLoads(() => inspect(graph, inputs, spares));
    if (errors.length > 0) throw new ReconcileError("layer", distinct(errors));
    warn(doubts);
    return composition;
  };
  return { graph, compose, isDestination: false };
}
