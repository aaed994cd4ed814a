import { uniqueBy } from "../../core/collections.js";
import { orNothing, ReconcileError } from "../../core/errors.js";
import { fileIn } from "../../core/layer-directory.js";
import { resolveValues } from "../../core/layers/variables/variables.js";
import { gather, runWithLoads } from "../../core/need.js";
import { type Promotion, type PromotionInput, planPromotion } from "../../core/reflux/plan.js";
import type { Landed, PlaceholderOffer } from "../../core/reflux/report.js";
import type { Route } from "../../core/reflux/route.js";
import { targetName } from "../../core/reflux/targets.js";
import { entryAt } from "../../core/tree.js";
import { filePatch } from "../../core/update/patch.js";
import type { Context } from "../context.js";
import type { RefluxParams } from "./session.js";

/** Plans a promotion, and has each placeholder that `--templatize` would add reviewed. */
export async function planReviewed(
  input: PromotionInput,
  routes: readonly Route[],
  { verify, literal, templatize, prompt }: RefluxParams,
  context: Context,
): Promise<{ promotion: Promotion; templatized: PlaceholderOffer[] }> {
  const keyOf = ({ path, line, name }: PlaceholderOffer) => JSON.stringify([path, line, name]);
  const declined = new Set<string>();
  const plan = async (withPlaceholders = true) => {
    const offers = new Map<string, PlaceholderOffer>();
    const accept = (offer: PlaceholderOffer) => {
      if (declined.has(keyOf(offer))) return false;
      offers.set(keyOf(offer), offer);
      return withPlaceholders;
    };
    const promotion = await runWithLoads(() => planPromotion({ ...input, verify, literal, accept }, routes));
    return { promotion, templatized: [...offers.values()] };
  };

  const ask = prompt === false ? undefined : context.ask;
  if (!templatize) {
    const plain = await plan(false);
    const found = literal ? [] : plain.templatized;
    // An extracted layer reaches no other repo until a template lists it.
    const own = input.isExtraction || found.length === 0 ? [] : await runWithLoads(() => notDefaults(found, input));
    if (own.length === 0) {
      for (const problem of describeValues(found)) context.warn(problem);
      return { ...plain, templatized: [] };
    }
    if (!ask) throw new ReconcileError("refused", describeValues(own));
  }
  const first = await plan();
  if (!ask) return first;
  const accepted = new Set<string>();
  for (let current = first; ; current = await plan()) {
    // Declining one value can uncover another inside it.
    const open = current.templatized.filter((offer) => !accepted.has(keyOf(offer)));
    if (open.length === 0) return current;
    for (const offer of open) {
      const message = `${offer.path}: write {{ ${offer.name} }} for "${offer.value}" in "${offer.line}"?`;
      const answer = await ask({ message, choices: ["yes", "no"], default: "yes" });
      (answer === "yes" ? accepted : declined).add(keyOf(offer));
    }
  }
}

/** A default, such as `main`, is in a line by chance as often as not. May throw a `Need`. */
function notDefaults(offers: readonly PlaceholderOffer[], { graph }: PromotionInput): PlaceholderOffer[] {
  const defaults = orNothing(() => resolveValues(graph, { samples: true }));
  return offers.filter(({ name, value }) => defaults?.sampled.has(name) || String(defaults?.scope[name]) !== value);
}

/** One problem for each file that would hand this repo's value to every repo. */
function describeValues(offers: readonly PlaceholderOffer[]) {
  return uniqueBy(offers, ({ path }) => path).map(({ path, name, value }) => ({
    file: path,
    message: `A new line holds "${value}", this repo's value of ${name}.`,
    hint: "Pass --templatize to give each repo its own, or --literal to give every repo that very text.",
  }));
}

export function describeLanded({ landed }: Promotion): Promise<Landed[]> {
  return runWithLoads(() =>
    gather(landed, ({ path, mode, layer, writes }) => {
      const { dir } = layer;
      const wrote = [...writes].findLast(([, entry]) => entry)?.[0] ?? [...writes.keys()][0];
      const shown = (name: string) => (dir.origin ? name : fileIn(dir, name));
      const patches = [...writes].map(([name, entry]) => filePatch(shown(name), entryAt(dir.tree, name), entry));
      return { path, mode, layer: dir.label, name: targetName(layer), wrote, patch: patches.join("") };
    }),
  );
}
