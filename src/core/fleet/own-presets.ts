import { cloneUrl, repoKey } from "../config/anchor.js";
import { isSameSource, type PresetRef } from "../config/preset-ref.js";
import { networkOnly, type OpenSource, presetStore, type ReadPreset, type RepoFiles } from "../config/preset-store.js";
import { isLocalUrl } from "../git-address.js";
import type { Satellite } from "./catalog.js";
import type { Governance } from "./policy.js";

/**
 * Reads the presets that a satellite's own config names. Their content can reach its pull request, so the fleet's
 * credentials serve only for what the satellite may read anyway: itself, and the sources of the presets that it is
 * `given`, the policy repo among them. With `vendor_presets` it may not read those, and has only the given files.
 */
export function ownPresets(
  policy: Governance,
  satellite: Satellite,
  files: RepoFiles,
  given: readonly PresetRef[],
): ReadPreset {
  const confined = (open: OpenSource) => (isLocalUrl(satellite.forge.url) ? open : networkOnly(open));
  const withCredentials = presetStore({ ...files, open: confined(policy.open), policy: policy.files });
  if (!policy.openPublic) return withCredentials;
  const without = presetStore({ ...files, open: policy.openPublic });

  const mayRead = ({ source, path }: PresetRef): boolean => {
    if (!source || isLocalUrl(source.url)) return true;
    if (given.some((each) => each.path === path && isSameSource(source, each.source))) return true;
    const shared = satellite.stack.settings.vendor_presets
      ? []
      : [policy.url, ...given.flatMap((each) => each.source?.url ?? [])];
    return [cloneUrl(satellite.forge, satellite.anchor.location), ...shared].map(repoKey).includes(repoKey(source.url));
  };
  return (ref, at, self) => (mayRead(ref) ? withCredentials : without)(ref, at, self);
}
