import { type Anchor, forgeOf, orgOf } from "../config/anchor.js";
import type { EntrySettings, ForgeSettings, StackSettings } from "../config/schema.js";
import { type DataNode, entriesOf, nodeAt, positionOf } from "../data/node.js";
import { ReconcileError } from "../errors.js";
import { gather } from "../need.js";
import type { Policy } from "./policy.js";

export interface Stack {
  id: string;
  settings: StackSettings;
  node: DataNode;
}

/** One entry of the catalog. */
export interface Satellite {
  id: string;
  stack: Stack;
  settings: EntrySettings;
  node: DataNode;
  anchor: Anchor;
  org: string;
  /** From the policy's own config, which alone may pair a credential with a host. */
  forge: ForgeSettings;
}

const LOCATION = /^(?:([\w.-]+):)?((?:\w[\w.~-]*\/)+[\w.][\w.~-]*)$/;

export function readCatalog(policy: Policy): Satellite[] {
  const { config } = policy;
  const stacks = [...entriesOf(nodeAt(config.node, "governance", "stacks"))];
  if (stacks.length === 0) {
    const hint = 'List repos under "governance.stacks.<name>.repos".';
    throw new ReconcileError("config", { ...positionOf(config.node, "governance"), message: "No stacks.", hint });
  }
  const taken = new Map<string, string>();
  return gather(stacks, ([stackId, stackNode]) => {
    const stack = { id: stackId, settings: config.settings.governance?.stacks?.[stackId] ?? {}, node: stackNode };
    return gather(entriesOf(nodeAt(stackNode, "repos")), ([id, node]): Satellite => {
      const given = stack.settings.repos?.[id] ?? "";
      const settings: EntrySettings = typeof given === "string" ? { at: given } : given;
      const at = positionOf(node, "at");
      const [, prefix, location] = LOCATION.exec(settings.at) ?? [];
      if (!location || /\/\.\.?$/.test(location)) {
        const hint = 'Write "group/name" or "<forge>:group/name".';
        throw new ReconcileError("config", { ...at, message: `"${settings.at}" is not a location.`, hint });
      }
      const anchor = { forge: prefix ?? policy.anchor.forge, location };
      const forge = forgeOf(config, anchor.forge, at);
      const key = `${forge.url} ${location.toLowerCase()}`;
      if (taken.has(key)) {
        const message = `${location} is already governed by "${taken.get(key)}".`;
        throw new ReconcileError("config", { ...at, message, hint: "Keep one entry for it." });
      }
      taken.set(key, `${stackId}.${id}`);
      return { id, stack, settings, node, anchor, forge, org: orgOf(config, location, settings.org) };
    });
  }).flat();
}
