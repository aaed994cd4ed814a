import { cloneUrl, repoKey } from "../../config/anchor.js";
import { isSameSource, type PresetRef } from "../../config/preset-ref.js";
import {
  networkOnly,
  type OpenSource,
  presetStore,
  type ReadPreset,
  type RepoFiles,
} from "../../config/preset-store.js";
import { ReconcileError } from "../../errors.js";
import { isLocalUrl } from "../../git-address.js";
import type { Satellite } from "../catalog/catalog.js";
import { isMorePublic } from "../catalog/discover.js";
import type { Governance } from "../catalog/policy.js";

/** Any other host may be an internal server, which the runner can reach and the public cannot. */
const PUBLIC_HOSTS = ["github.com", "gitlab.com", "codeberg.org", "bitbucket.org"];

const hostOf = (url: string) => (URL.canParse(url) ? new URL(url).host : undefined);

/**
 * Reads the presets that a satellite's own config names. Their content can reach its pull request, so the fleet's
 * credentials serve only for what the satellite may read anyway: itself, and the sources of the presets that it is
 * `fromPolicy`, the policy repo among them. With `vendor_presets`, or if it is more public than a source, it has only
 * the given files.
 */
export function ownPresets(
  policy: Governance,
  satellite: Satellite,
  files: RepoFiles,
  fromPolicy: readonly PresetRef[],
): ReadPreset {
  const confined = (open: OpenSource) => (isLocalUrl(satellite.forge.url) ? open : networkOnly(open));
  const withCredentials = presetStore({ ...files, open: confined(policy.open), policy: policy.files });
  const { strangers } = policy;
  if (!strangers) return withCredentials;
  const ownUrl = cloneUrl(satellite.forge, satellite.anchor.location);
  // Where the forge does not answer, the satellite counts as public and the source as private.
  const visibility = () => strangers.visibilityOf(ownUrl, satellite) ?? "public";
  const openAnonymously: OpenSource = (url, ref) => {
    const host = hostOf(url);
    if (host && ![hostOf(ownUrl), ...PUBLIC_HOSTS].includes(host) && visibility() === "public") {
      const message = `A fleet run reads nothing on ${host} that only a public satellite names.`;
      const hint = "Run `stagefreight config presets` in the satellite and commit its cache.";
      throw new ReconcileError("denied", { message, hint });
    }
    return strangers.open(url, ref);
  };
  const without = presetStore({ ...files, open: openAnonymously });

  const mayRead = ({ source, path }: PresetRef): boolean => {
    if (!source || isLocalUrl(source.url)) return true;
    if (fromPolicy.some((each) => each.path === path && isSameSource(source, each.source))) return true;
    const shared = satellite.stack.settings.vendor_presets
      ? []
      : [policy.url, ...fromPolicy.flatMap((each) => each.source?.url ?? [])];
    if (repoKey(source.url) === repoKey(ownUrl)) return true;
    const url = shared.find((each) => repoKey(each) === repoKey(source.url));
    if (url === undefined) return false;
    return visibility() === "private" || !isMorePublic(visibility(), strangers.visibilityOf(url) ?? "private");
  };
  return (ref, at, self) => (mayRead(ref) ? withCredentials : without)(ref, at, self);
}
