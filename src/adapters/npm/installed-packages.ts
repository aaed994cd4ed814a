import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { check } from "../../core/data/check.js";
import { parseJson } from "../../core/data/json.js";
import { ReconcileError } from "../../core/errors.js";
import { confinedDirectory, type LayerDirectory } from "../../core/layer-directory.js";
import { remember } from "../../core/memo.js";
import type { NpmRef } from "../../core/pins/ref.js";
import { checkRange, satisfies } from "../../core/pins/versions.js";
import { entryAt, textOf } from "../../core/tree.js";
import { ancestors } from "../disk/paths.js";
import { diskTree } from "../disk/tree.js";

/** The packages that a package manager installed. We read them, and never install. */
export class InstalledPackages {
  readonly #dirs = new Map<string, LayerDirectory>();

  /** Resolves as Node does, but ignores `exports`, which may hide a package's own package.json. */
  find(name: string, from: string): string | undefined {
    const candidates = ancestors(from).map((each) => join(each, "node_modules", name));
    const directory = candidates.find((each) => existsSync(join(each, "package.json")));
    return directory && realpathSync.native(directory);
  }

  /** The root of the package that `ref` names when it is asked for in the directory `from`. */
  open(ref: NpmRef, from: string): LayerDirectory {
    const { name, requested } = ref;
    checkRange(requested);
    const hint = `Run \`npm install --save-dev "${name}@${requested}"\`, or \`npm ci\` if it is listed already.`;
    const installedAt = this.find(name, from);
    if (!installedAt) throw new ReconcileError("layer", { message: `The package ${name} is not installed.`, hint });

    const root = remember(this.#dirs, installedAt, () => packageDirectory(name, installedAt));
    const version = root.origin?.kind === "npm" ? root.origin.version : "";
    if (requested === "*" || satisfies(version, requested)) return root;
    const message = `${name} ${version} is installed, which is outside the range ${requested}.`;
    throw new ReconcileError("layer", { message, hint });
  }
}

function packageDirectory(name: string, installedAt: string): LayerDirectory {
  const tree = diskTree(installedAt);
  const manifest = entryAt(tree, "package.json");
  const node = parseJson(manifest ? textOf(manifest) : "", { file: `${name}/package.json` }, "layer");
  const { version } = check(v.object({ version: v.optional(v.string(), "0.0.0") }), node, "layer");
  return confinedDirectory(tree, (path) => ({
    // Without the range, since layers that ask for different ranges may get the same package.
    label: `npm:${name}${path && `?path=${path}`}`,
    origin: { kind: "npm", name, version, path, installedAt },
  }));
}
