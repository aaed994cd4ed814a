import { posix } from "node:path";
import { managedVersion } from "../../core/audit/managed-version.js";
import { ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { filterByName } from "../../core/fleet/catalog/filter.js";
import type { DesiredState } from "../../core/fleet/desired-state.js";
import { planSatellite, sourceOf } from "../../core/fleet/plan.js";
import { splitRule } from "../../core/layers/graph/selector.js";
import { mayHoldSecret } from "../../core/looks-secret.js";
import { unifiedDiff } from "../../core/merge/text/unified.js";
import { gather, runWithLoads } from "../../core/need.js";
import type { Edit } from "../../core/reflux/edits.js";
import { withKeysOf } from "../../core/reflux/keys.js";
import type { PromoteReport } from "../../core/reflux/report.js";
import { suggest } from "../../core/suggest.js";
import { entryAt, overlay, type Tree, type Writes } from "../../core/tree.js";
import { baseContent } from "../../core/update/files/checkout.js";
import { pathInRepo } from "../../core/update/files/tracked-files.js";
import { readState, type State } from "../../core/update/state/state.js";
import type { Context } from "../context.js";
import { checkSatellite } from "../fleet/check.js";
import { planFetched } from "../fleet/plan.js";
import { refuseLocalForge } from "../fleet/policy/local-forge.js";
import { openPolicy } from "../fleet/policy/open-policy.js";
import { createRun } from "../fleet/run.js";
import { inWorkspace } from "../fleet/workspace.js";
import { type PromoteParams, promoteSession } from "./promote.js";
import { withEdits } from "./session.js";

interface PromoteFromOptions extends Omit<PromoteParams, "dest" | "set" | "answers"> {
  /** The satellite's id, location or `<stack>/<id>`. */
  from: string;
  /** The directory of the policy repo. */
  path?: string;
}

/** Writes a satellite's edits into the layers in the policy's working tree. It fetches only the files that it reads. */
export function promoteFrom(options: PromoteFromOptions, context: Context): Promise<PromoteReport> {
  return inWorkspace(options.path, context, undefined, async (workspace) => {
    const opened = await openPolicy({ dryRun: true }, workspace);
    if (opened.own) {
      const hint = "Run it there, or leave --from out to promote this clone's own edits.";
      throw new ReconcileError("usage", { message: "--from works in the policy repo, and this is a satellite.", hint });
    }
    const run = await createRun({ ...opened, base: undefined }, workspace);
    const satellite = soleMatch(run.policy.satellites, options.from);
    refuseLocalForge(run, satellite);
    const check = await checkSatellite(run, satellite);
    return run.stores.use(async (store) => {
      const fetched = await planFetched({ run, satellite, check }, store, () => false);
      const state = fetched && (await runWithLoads(() => readState(fetched.repo.base.tree)));
      if (!fetched || !state) {
        const message = `${satellite.anchor.location} has no state yet, so its edits cannot be told from the template's text.`;
        throw new ReconcileError("state", { message, hint: "Merge its first pull request, then promote." });
      }
      const { desired } = fetched;
      const { graph, composition, isExcluded } = desired;
      const named = options.files?.map((file) => splitKey(file, state));
      const repo = await runWithLoads(() => withEditsOnly(fetched.repo.base.tree, state, desired, named));
      const destination = {
        directory: workspace.directory,
        repo,
        state,
        graph,
        sources: opened.sources,
        values: composition.values,
        composition,
        source: sourceOf(desired),
        isExcluded,
        governance: desired,
        listedBy: "governance audit",
        plan: () => planSatellite(desired, { repo }),
      };
      const files = named?.map(({ path }) => path);
      const session = await withEdits(destination, files, false, { ...context, cwd: workspace.directory });
      await runWithLoads(() => gather(session.edits, refuseSecret));
      return promoteSession(session, { ...options, dest: workspace.directory }, context);
    });
  });
}

function soleMatch(catalog: readonly Satellite[], name: string): Satellite {
  const [found, ...others] = filterByName(catalog, [name]);
  if (found && others.length === 0) return found;
  const message = `"${name}" matches ${others.length + 1} satellites.`;
  throw new ReconcileError("usage", { message, hint: `Name one by its location, such as ${found?.anchor.location}.` });
}

interface NamedEdit {
  path: string;
  key?: string;
}

/** `package.json#/scripts/lint` names one key of a managed file. */
function splitKey(file: string, { files }: State): NamedEdit {
  const [name, key] = splitRule(file);
  const path = posix.normalize(name);
  return key && files.has(path) ? { path, key } : { path: file };
}

/** The repo's tree with each managed file reduced to its edits, or to the named keys. May throw a `Need`. */
function withEditsOnly(repo: Tree, state: State, desired: DesiredState, named: readonly NamedEdit[] = []): Tree {
  const writes: Writes = new Map();
  gather(state.files, ([path, row]) => {
    const at = pathInRepo(repo, path, row);
    const ours = entryAt(repo, at);
    const base = ours && ours.id !== row.id && !row.onlyBlocks ? baseContent(repo, row, ours) : undefined;
    if (!ours || !base) return;
    const own = { onlyBlocks: false, excludedKeys: desired.excludedKeys(path), ownMaps: state.undo.get(path)?.ownMaps };
    const inFile = named.filter((each) => each.path === path).map(({ key }) => key);
    const keys = inFile.filter((key) => key !== undefined);
    const byKey = keys.length > 0 && keys.length === inFile.length;
    const { entry: whole, changes } = managedVersion(path, base, ours, own);
    const unchanged = keys.find((key) => withKeysOf(path, base, ours, [key])?.id === base.id);
    if (unchanged) {
      const edited = changes?.map(({ pointer }) => pointer);
      const hint = edited?.length ? suggest(unchanged, edited) : "Name the whole file.";
      throw new ReconcileError("usage", { file: path, message: `The repo has no edit at "${unchanged}".`, hint });
    }
    const entry = byKey ? withKeysOf(path, base, ours, keys, ours.mode) : whole;
    if (entry) return void writes.set(at, entry);
    const message = "A key was named, but the file has no keys or does not parse.";
    throw new ReconcileError("usage", { file: path, message, hint: "Name the whole file." });
  });
  return overlay(writes, repo);
}

/** Stricter than in a clone, because the user may never have seen the edit: the audit hides such hunks. */
function refuseSecret({ path, base, ours }: Edit): void {
  const added = unifiedDiff(base?.bytes.toString() ?? "", ours?.bytes.toString() ?? "").match(/^\+.*/gm) ?? [];
  if (!mayHoldSecret(added.join("\n"))) return;
  const message = "The edit looks as if it holds a secret, and a secret never goes into a layer.";
  throw new ReconcileError("refused", { file: path, message, hint: "Name other keys, or promote it from a clone." });
}
