import { check } from "../data/check.js";
import { byId, type DataNode, mapOf, mergeNodes, nodeAt, textAt, withEntries } from "../data/node.js";
import { orNothing } from "../errors.js";
import { Facts } from "../facts/registry.js";
import { CONFIG_FILE, MANAGED_FILE } from "../paths.js";
import { subtree, type Tree } from "../tree.js";
import { primariesIn, primaryOf } from "./anchor.js";
import { identityFamilies } from "./identity-facts.js";
import { type Config, readConfigFile } from "./load.js";
import { type AskBranch, type GovernanceSource, isSameSource, isSelf, type PolicyRepo } from "./preset-ref.js";
import { type OpenSource, presetStore, type ReadPreset } from "./preset-store.js";
import { refContextOf, resolveFile, stacksOf } from "./resolve.js";
import { forgeSchema, orgSchema, registrySchema } from "./schema.js";

const SECTIONS = ["vars", "orgs", "forges", "registries", "repos", "governance"];

/** The policy that a config points at. The later file merges over the earlier. */
export function governanceSourceIn(...files: Array<DataNode | undefined>): GovernanceSource | undefined {
  const [url, ref, directory] = ["repo_url", "ref", "path"].map((key) =>
    files.map((file) => textAt(file, "governance", "source", key)).findLast(Boolean),
  );
  return url === undefined ? undefined : { url, ref, directory: directory?.replace(/^\.(\/|$)|\/$/g, "") };
}

/** The policy's address as the managed file records it, and then as the repo's own file overrides it. */
export function governanceSourcesIn(managed: DataNode | undefined, local: DataNode | undefined): GovernanceSource[] {
  return [governanceSourceIn(managed), governanceSourceIn(managed, local)].flatMap((each) => each ?? []);
}

/**
 * The orgs, forges and registries that may be paired with credentials: those from the repo's own files and from its
 * `governance.source`. Presets from any other repo count as empty, so they cannot send a token to another host. An
 * invalid entry is left out, and reported when the config itself is read. May throw a `Need`.
 */
export function trustedConfig(tree: Tree, open: OpenSource, askBranch?: AskBranch): Config {
  const configs = trustedConfigs(tree, open, askBranch, true);
  const settings: Record<string, unknown> = {};
  const sections = new Map<string, DataNode>();
  for (const [name, schema] of Object.entries({ orgs: orgSchema, forges: forgeSchema, registries: registrySchema })) {
    const nodes = new Map<string, DataNode>();
    const values = new Map<string, unknown>();
    for (const [index, config] of configs.entries()) {
      const facts = new Facts(identityFamilies(config));
      for (const [id, node] of byId(nodeAt(config, name))) {
        const url = textAt(node, "url");
        const value = orNothing(() => ({ ...check(schema, node, "config"), ...(url && { url: facts.expand(url) }) }));
        // Two stacks may use one id for two hosts, and both are pairings.
        const key = nodes.has(id) && name !== "orgs" ? `${id} (${index})` : id;
        if (!value || nodes.has(key) || JSON.stringify(values.get(id)) === JSON.stringify(value)) continue;
        nodes.set(key, node);
        values.set(key, value);
      }
    }
    sections.set(name, mapOf(nodes));
    settings[name] = Object.fromEntries(values);
  }
  return { node: mapOf(sections), settings: { version: 1, ...settings }, presets: [] };
}

/** The repo's own config, then those of its stacks and entries, then those of the policy that it only points at. */
function trustedConfigs(
  tree: Tree,
  open: OpenSource,
  askBranch: AskBranch | undefined,
  mayFollow: boolean,
): DataNode[] {
  const [managed, local] = [MANAGED_FILE, CONFIG_FILE].map((file) => orNothing(() => readConfigFile(tree, file)));
  const governedBy = governanceSourcesIn(managed, local);
  const store = presetStore({ tree, open, governedBy, askBranch });
  const reader =
    (policy?: PolicyRepo): ReadPreset =>
    (ref, at, self = policy) => {
      const { source } = ref;
      const isOurs =
        !source ||
        isSelf(source, self, askBranch) ||
        governedBy.some((each) => isSameSource({ url: source.url }, each));
      return isOurs ? orNothing(() => store(ref, at, self)) : undefined;
    };
  const resolve = (lower: DataNode, file: DataNode | undefined, read: ReadPreset) => {
    const node = mapOf(SECTIONS.map((name) => [name, nodeAt(file, name)]));
    return resolveFile({ node, read }, lower).node;
  };
  const own = [managed, local].reduce<DataNode>(
    (lower, file) => mergeNodes(lower, resolve(lower, file, reader())),
    mapOf([]),
  );

  const read = reader(refContextOf(own).self);
  const base = withEntries(own, { governance: undefined, orgs: undefined });
  const over = (lower: DataNode, owner: DataNode) => {
    const config = nodeAt(owner, "config");
    const givesAny = ["forges", "registries", "orgs"].some((name) => nodeAt(config, name));
    return givesAny ? mergeNodes(lower, resolve(lower, config, read)) : lower;
  };
  const withCredentials = (shared: DataNode, stack: DataNode) => {
    const credentials = byId(stack).get("credentials");
    // A stack's `credentials` apply only to runs in the policy repo. A satellite has its own tokens.
    if (!credentials || !mayFollow) return [];
    const [, primary] = primariesIn(nodeAt(resolve(base, nodeAt(stack, "config"), read), "repos"))[0] ?? [];
    const id = textAt(primary, "forge") ?? primaryOf(own)?.forge ?? "";
    const forge = withEntries(byId(nodeAt(shared, "forges")).get(id), { credentials });
    return withEntries(shared, { forges: mapOf([[id, forge]]) });
  };
  const ofStacks = [...byId(stacksOf(own)).values()].flatMap((stack) => {
    const shared = over(base, stack);
    const entries = [...byId(nodeAt(stack, "repos")).values()].map((entry) => over(shared, entry));
    return [shared, entries, withCredentials(shared, stack)].flat();
  });
  const followed = managed || !mayFollow ? [] : governedBy;
  const ofPolicy = followed.flatMap(({ url, ref, directory }) => {
    const policy = orNothing(() => subtree(open(url, ref).tree, directory));
    return policy ? trustedConfigs(policy, open, () => orNothing(() => open(url).branch), false) : [];
  });
  return [own, ...new Set(ofStacks), ...ofPolicy];
}
