import { isCollection, type Node } from "./model.js";
import { fieldOf, fingerprint } from "./value.js";

/** Names a list item, to match it across versions. Returns `undefined` for an item that it does not apply to. */
export type Identity = (node: Node) => string | undefined;

export function byField(field: string): Identity {
  return (node) => {
    const value = fieldOf(node, field);
    if (!value) return undefined;
    // An action is the same step whichever version of it is used.
    return field === "uses" && value.kind === "scalar" ? value.string?.replace(/@[^@]*$/, "") : fingerprint(value);
  };
}

const together =
  (first: Identity, ...rest: Identity[]): Identity =>
  (node) => {
    const name = first(node);
    return name && [name, ...rest.map((identity) => identity(node))].join("\0");
  };

const inMetadata =
  (field: string): Identity =>
  (node) => {
    const metadata = fieldOf(node, "metadata");
    return metadata && byField(field)(metadata);
  };

/** A Kubernetes object. */
export const byResource: Identity = together(inMetadata("name"), byField("kind"), inMetadata("namespace"));

/** What a string names, without its version or value: `requests>=2`, `a/b@v1`, `KEY=value`, `--flag=1`, `node:22`. */
const byTarget: Identity = (node) => {
  const text = node.kind === "scalar" ? node.string : undefined;
  // A volume is known by where it is mounted.
  const mount = text && /^[^:\s]+(:\/[^:\s/][^:\s]*)(?::\w+)?$/.exec(text)?.[1];
  const name = text && /^(@?[\w./-]+)(?:\[[\w ,-]*\])? *(?:$|[<>=!~]=|[<>=;]|[@(] ?\S|:v?\d)/.exec(text)?.[1];
  // Python reads `Foo_Bar` as `foo-bar`.
  return mount || (name && /[<>=!~]=/.test(text) ? name.toLowerCase().replaceAll("_", "-") : name);
};

/** A GitLab CI component, in any version. */
const byComponent: Identity = (node) => byField("component")(node)?.replace(/@[^@]*$/, "");

/** A pre-commit repo, wherever it is hosted. */
const byHooks: Identity = (node) => {
  const hooks = fieldOf(node, "hooks");
  return (isCollection(hooks) && hooks.items.map(({ value }) => byField("id")(value)).join("")) || undefined;
};

const NAME_KEY = /^(id|name|job|stage|@id)$|[_-](id|name)$|[a-z]Name$/;
/** Nested maps that may hold an item's name: the arguments of a CI template, and a CircleCI step's `run`. */
const ARGUMENTS = ["parameters", "inputs", "vars", "run"];

/** The first field that is called like a name, such as `displayName` or `parameters.job_name`. */
const byAnyName: Identity = (node) => {
  for (const holder of [node, ...ARGUMENTS.map((key) => fieldOf(node, key))]) {
    const field = isCollection(holder) && holder.items.find(({ key = "" }) => NAME_KEY.test(key));
    if (field) return `${field.key}=${fingerprint(field.value)}`;
  }
  return undefined;
};

/** The name that no two items of a list are meant to share. */
export const nameOf: Identity = (node) => byResource(node) ?? byAnyName(node);

/** What a step does, whatever it is called. */
export const taskOf: Identity = (node) =>
  ["uses", "task", "run", "script"].map((field) => byField(field)(node)).find(Boolean);

/** Strong identities: items that differ in one are different items, unless their content shows a rename. */
export const NAMES: Identity[] = [
  byResource,
  together(byField("package-ecosystem"), byField("directory"), byField("directories"), byField("target-branch")),
  ...["id", "name", "key", "repo", "uses", "label", "dependency-name", "job_name", "alert", "module"].map(byField),
];
/** Weak identities: they often tell items apart, but people also edit them. */
export const TRAITS: Identity[] = [
  byAnyName,
  ...["run", "image", "mountPath", "containerPort", "path", "url", "files", "matchPackageNames"].map(byField),
  byComponent,
  byHooks,
  byTarget,
];

export const hasName = (node: Node) => [...NAMES, byAnyName].some((identity) => identity(node) !== undefined);

export const differIn = (identities: readonly Identity[], a: Node, b: Node) =>
  identities.some((identity) => {
    const [first, second] = [identity(a), identity(b)];
    return first !== undefined && second !== undefined && first !== second;
  });
