import { resolve } from "node:path";
import { realPath } from "../../adapters/disk/paths.js";
import { ReconcileError } from "../../core/errors.js";
import type { GraphLayer } from "../../core/layers/graph/graph.js";
import { unifiedDiff } from "../../core/merge/text/unified.js";
import { gather, runWithLoads } from "../../core/need.js";
import type { Edit } from "../../core/reflux/edits.js";
import { applySplices } from "../../core/reflux/rebase-edit.js";
import { absorb, blameHunks, hasHunks, type Route, routeHunks, wholeTo } from "../../core/reflux/route.js";
import { findLayer, suggestedTarget, targetName, targetsFor } from "../../core/reflux/targets.js";
import type { Entry } from "../../core/tree.js";
import type { Context, Question } from "../context.js";
import type { TargetOptions } from "../options.js";
import type { Session } from "./session.js";

export interface RoutingOptions extends TargetOptions {
  /** Ask about each hunk. */
  patch?: boolean;
  prompt?: boolean;
}

type Ask = (question: Question) => Promise<string>;

const [KEEP, SPLIT, EXTRACT] = ["Keep it local", "Decide hunk by hunk", "Extract it to a new layer"];

/** Where each edit goes: by the flags, or else as the person at the terminal says. */
export async function chooseRoutes(session: Session, choices: RoutingOptions, context: Context) {
  const { graph, composition, edits } = session;
  const ask = choices.prompt === false ? undefined : context.ask;
  if (choices.absorb && (choices.to !== undefined || choices.patch)) {
    const message = `--absorb chooses each target itself, so it cannot go with ${choices.patch ? "--patch" : "--to"}.`;
    throw new ReconcileError("usage", { message, hint: "Leave one of them out." });
  }
  if (choices.patch && !ask) {
    const message = "--patch asks about each hunk, so it needs a terminal.";
    throw new ReconcileError("usage", { message, hint: "Use --absorb, or name whole files." });
  }
  const { to } = choices;
  const named = to === undefined ? undefined : findLayer(graph, to, realPath(resolve(context.cwd, to)));
  const targetOf = ({ path }: Edit) => named ?? suggestedTarget(graph, composition, path);
  const chosen = { routes: [] as Route[], toExtract: [] as string[] };
  if (!ask || choices.absorb || (named && !choices.patch)) {
    const route = (edit: Edit) => (choices.absorb ? absorb(graph, composition, edit) : wholeTo(edit, targetOf(edit)));
    return { ...chosen, routes: await runWithLoads(() => gather(edits, route)) };
  }

  const canExtract = session.checkout !== undefined && graph.layers.at(-1)?.dir.directory !== undefined;
  for (const edit of edits) {
    const { path, base, ours } = edit;
    const more = [...(hasHunks(edit) ? [SPLIT] : []), ...(canExtract ? [EXTRACT] : [])];
    const message = `Where does this ${!base ? "new file" : ours ? "edit" : "deletion"} belong? ${path}`;
    const question = { message, patch: hasHunks(edit) ? diffOf(edit.base, edit.ours) : undefined };
    const answer =
      choices.patch && hasHunks(edit) ? SPLIT : await askLayer(session, path, targetOf(edit), question, more, ask);
    if (typeof answer !== "string") chosen.routes.push(wholeTo(edit, answer));
    else if (answer === EXTRACT) chosen.toExtract.push(path);
    else if (answer === SPLIT && hasHunks(edit)) {
      const hunks = await runWithLoads(() => blameHunks(graph, composition, edit));
      for (const [index, hunk] of hunks.entries()) {
        const patch = diffOf(edit.base, applySplices(edit.base, [hunk]));
        const about = { message: `Where does hunk ${index + 1} of ${hunks.length} belong? ${path}`, patch };
        const layer = await askLayer(session, path, named ?? hunk.layer, about, [], ask);
        hunk.layer = typeof layer === "string" ? undefined : layer;
      }
      if (hunks.some(({ layer }) => layer)) chosen.routes.push(routeHunks(graph, edit, hunks));
    }
  }
  return chosen;
}

const diffOf = (before: Entry, after: Entry) => unifiedDiff(before.bytes.toString(), after.bytes.toString());

async function askLayer(
  { graph, composition }: Session,
  path: string,
  suggested: GraphLayer | undefined,
  { message, patch }: Question,
  more: readonly string[],
  ask: Ask,
): Promise<GraphLayer | string> {
  const label = (layer: GraphLayer) => {
    const id = layer.dir.label;
    return `Promote to ${targetName(layer)}${targetName(layer) === id || id === "." ? "" : ` (${id})`}`;
  };
  const layers = new Map(targetsFor(graph, composition, path).map((layer) => [label(layer), layer]));
  const fallback = suggested && layers.has(label(suggested)) ? label(suggested) : KEEP;
  // A diff would show the secret among its context.
  const shown = composition.files.get(path)?.holdsSecret ? patch?.replace(/^[ -].*\n/gm, "") : patch;
  const answer = await ask({ message, patch: shown, choices: [...layers.keys(), KEEP, ...more], default: fallback });
  return layers.get(answer) ?? answer;
}
