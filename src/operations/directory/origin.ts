import { fromPlain } from "../../core/data/node.js";
import { type Composition, compose } from "../../core/layers/compose/compose.js";
import { resolveValues } from "../../core/layers/variables/variables.js";
import { runWithLoads } from "../../core/need.js";
import { detectorFor } from "../../core/update/detect.js";
import { type Context, mayHoldChange } from "../context.js";
import { openTemplate } from "../template/open-template.js";
import type { Destination } from "./destination.js";

/**
 * Composes the template at `ref` with the destination's values. A variable with no answer gets that template's default.
 */
export async function composeOrigin(ref: string, destination: Destination, context: Context): Promise<Composition> {
  const { directory, values, composition, governance } = destination;
  const untrusted = mayHoldChange(context.job);
  const { graph } = await openTemplate(ref, { exclude: directory, untrusted }, context);
  const catalog = [governance?.satellite.stack.settings.values, governance?.satellite.settings.values];
  const unsaved = [...values.secrets, ...catalog.flatMap((each) => Object.keys(each ?? {}))];
  const detector = detectorFor(destination);
  return runWithLoads(() => {
    const fixed = new Map(unsaved.map((name) => [name, fromPlain(values.scope[name] ?? null)]));
    const builtins = governance && { facts: values.scope.facts };
    return compose(
      graph,
      resolveValues(graph, { saved: composition.answers, fixed, builtins, detector, now: context.now() }),
    );
  });
}
