import { type Anchor, anchorOf, cloneUrl, forgeOf } from "../config/anchor.js";
import { buildConfig, CONFIG_FILE, type Config, readConfigFile } from "../config/load.js";
import { localPresets, type ReadPreset } from "../config/presets.js";
import { positionOf } from "../data/node.js";
import { ReconcileError } from "../errors.js";
import type { OpenRef } from "../layers/graph.js";
import type { Place } from "../place.js";

/** A policy repo at one moment: its working tree, or a commit. */
export interface Policy {
  root: Place;
  config: Config;
  anchor: Anchor;
  /** What satellites record as their source. */
  url: string;
  ref: string;
  readPreset: ReadPreset;
  openRef: OpenRef;
}

export function readPolicy(root: Place, openRef: OpenRef): Policy {
  const node = readConfigFile(root.tree, CONFIG_FILE);
  if (!node) {
    const hint = "Run this in the policy repo, or give its directory with --path.";
    throw new ReconcileError("config", { file: CONFIG_FILE, message: "The file does not exist.", hint });
  }
  const readPreset = localPresets(root.tree);
  const config = buildConfig([{ node, readPreset }]);
  const anchor = anchorOf(config);
  if (!anchor) {
    throw new ReconcileError("config", {
      ...positionOf(config.node, "repos"),
      message: "A policy repo must say where it lives.",
      hint: 'Add "repos: { primary: { forge: <id>, project: <group>/<name> } }".',
    });
  }
  const url = cloneUrl(forgeOf(config, anchor.forge), anchor.location);
  const ref = Object.values(config.settings.repos ?? {}).find((r) => r.project === anchor.location)?.branches?.default;
  return { root, config, anchor, url, ref: ref ?? "main", readPreset, openRef };
}
