import { isAbsolute, resolve } from "node:path";
import { isInside, portablePath, realPath } from "../../adapters/disk/paths.js";
import { diskTree } from "../../adapters/disk/tree.js";
import { recoverWrites } from "../../adapters/disk/write.js";
import { fromPlain } from "../../core/data/node.js";
import { ReconcileError } from "../../core/errors.js";
import { pathMatcher } from "../../core/glob.js";
import type { Graph, GraphLayer } from "../../core/layers/graph/graph.js";
import { contributionsTo } from "../../core/layers/inspect/explain.js";
import { runWithLoads } from "../../core/need.js";
import { isGitDirectory } from "../../core/paths.js";
import { addToManifest } from "../../core/reflux/edit-manifest.js";
import { rebaseline } from "../../core/reflux/plan.js";
import type { ExtractReport } from "../../core/reflux/report.js";
import { wholeTo } from "../../core/reflux/route.js";
import { layerAddress, writesBelow } from "../../core/reflux/targets.js";
import { EMPTY_TREE, entryOf } from "../../core/tree.js";
import type { Context } from "../context.js";
import { describeLanded, planReviewed } from "./plan.js";
import { openSession, type RefluxParams, type Session } from "./session.js";
import { Transaction } from "./transaction.js";

interface ExtractParams extends RefluxParams {
  /** The new layer's directory. */
  as: string;
  /** Add it to the template's mixins. */
  mixin?: boolean;
  name?: string;
}

/**
 * Refuses a directory where the new layer would overwrite files or become output. Returns whether the leaf must ignore
 * it.
 */
function checkRoom(session: Session, directory: string, { as, mixin }: ExtractParams): boolean {
  const refuse = (why: string) =>
    new ReconcileError("refused", { message: `${as} ${why}.`, hint: "Give --as a new directory beside the template." });
  if (directory.split(/[/\\]/).some(isGitDirectory)) throw refuse("is part of a .git directory");
  if (isInside(realPath(session.directory), directory)) throw refuse("is inside the destination");
  if (diskTree(directory).children().size > 0) throw refuse("is not empty");
  const holders = session.graph.layers.filter(
    ({ dir: { directory: outer }, manifest }) =>
      outer !== undefined &&
      isInside(outer, directory) &&
      !pathMatcher(manifest.ignore)(portablePath(outer, directory)),
  );
  const other = holders.find(({ role }) => role !== "self" || !mixin);
  if (other) throw refuse(`is inside the layer ${other.dir.directory}, which would ship its files`);
  return holders.length > 0;
}

/**
 * The graph with `layer` as the leaf's last mixin. Without `mixin`, it goes above a leaf that produces an edited file.
 */
function withLayer({ graph, composition, edits }: Session, layer: GraphLayer, leaf: GraphLayer, mixin: boolean): Graph {
  const leafHasSay = edits.some(({ path }) => contributionsTo(composition, path).at(-1)?.layer.role === "self");
  return {
    ...graph,
    layers: [...graph.layers.slice(0, -1), ...(leafHasSay && !mixin ? [leaf, layer] : [layer, leaf])],
  };
}

/** Captures a directory's edits as a new layer. */
export async function extract(options: ExtractParams, context: Context): Promise<ExtractReport> {
  const { dryRun = false, mixin = false, name } = options;
  if (!options.as) {
    throw new ReconcileError("usage", { message: "--as is missing.", hint: "Name the new layer's directory." });
  }
  const session = await openSession(options, true, context);
  const leaf = session.graph.layers.at(-1) as GraphLayer;
  const home = leaf.dir.directory;
  if (mixin && home === undefined) {
    const message = "--mixin edits the template's manifest, which is not a directory of this machine.";
    throw new ReconcileError("refused", {
      message,
      hint: 'Leave it out, and list the new layer under "mixins" there.',
    });
  }
  if (session.edits.length === 0) {
    const hint = "To extract files of the repo's own, name them.";
    throw new ReconcileError("usage", { message: "No managed file is edited, so there is nothing to extract.", hint });
  }
  const directory = realPath(resolve(context.cwd, options.as));
  if (!dryRun) await recoverWrites(directory);
  const mustIgnore = checkRoom(session, directory, options);
  const label = portablePath(home ?? context.cwd, directory);
  const ref = label.startsWith("../") || isAbsolute(label) ? label : `./${label}`;

  const manifest = { name };
  const dir = { label, directory, tree: EMPTY_TREE, open: leaf.dir.open };
  const layer: GraphLayer = { dir, manifest, node: fromPlain(manifest), role: "mixin" };
  const ignore = mustIgnore ? label : undefined;
  const ignoring = ignore && {
    ...leaf,
    manifest: { ...leaf.manifest, ignore: [...(leaf.manifest.ignore ?? []), ignore] },
  };
  const input = { ...session, graph: withLayer(session, layer, ignoring || leaf, mixin), isExtraction: true };
  const routes = session.edits.map((edit) => wholeTo(edit, layer));
  const { promotion, templatized } = await planReviewed(input, routes, options, context);
  const wiring = mixin ? await runWithLoads(() => addToManifest(leaf, { mixins: ref, ignore })) : undefined;
  const report = { dryRun, directory, ref, wired: mixin, landed: await describeLanded(promotion), templatized };
  if (dryRun) return report;

  const files = writesBelow(layerAddress(dir), promotion.writes);
  files.set("treelay.json", entryOf(`${JSON.stringify(manifest, null, 2)}\n`));
  // In this order, a run that dies at any point leaves a template that compiles and a repo that has its edits.
  await Transaction.run(async (transaction) => {
    await transaction.write(directory, files, dir.tree);
    if (!wiring || home === undefined) return;
    await transaction.write(home, wiring, leaf.dir.tree);
    const lineage = input.graph.layers.map((each) => each.dir.label);
    const { writes } = await runWithLoads(() => rebaseline(session, promotion, routes, lineage));
    await transaction.write(session.directory, writes, session.repo);
  }, context);
  return report;
}
