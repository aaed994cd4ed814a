import { posix } from "node:path";
import { isLocalUrl } from "../git-address.js";
import { FORGE_PROVIDERS, type ForgeKind } from "../providers.js";

/** Where a new repo lives. */
export interface Site {
  provider: ForgeKind;
  /** The forge's address. */
  url: string;
  location: string;
  branch: string;
}

const WEB_ADDRESS = /^(https?:\/\/)(?:[^/]*@)?([^/]+)\/+(.+)$/i;
const SSH_ADDRESS = /^(?:[\w+]+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+\/|:\/?|\/)(.+)$/;
/** GitHub and GitLab offer SSH on port 443 under a name of its own. */
const SSH_ALIAS = /^(?:alt)?ssh\.(?=git(?:hub|lab)\.com$)/;

/** The forge and the location that a clone address names. `forgeUrl` tells where a forge's own path ends. */
export function splitRemote(remote: string, forgeUrl?: string): Pick<Site, "url" | "location"> | undefined {
  const bare = remote.replace(/(\.git)?\/*$/, "");
  if (forgeUrl && bare.startsWith(`${forgeUrl}/`)) return { url: forgeUrl, location: bare.slice(forgeUrl.length + 1) };
  if (isLocalUrl(bare)) {
    const url = posix.dirname(posix.dirname(bare));
    return { url, location: bare.slice(url.length + 1) };
  }
  const [, scheme, host, path] = WEB_ADDRESS.exec(bare) ?? [];
  if (path) return { url: `${scheme}${host}`.toLowerCase(), location: path };
  const [, name, location] = SSH_ADDRESS.exec(bare) ?? [];
  return name && location ? { url: `https://${name.toLowerCase().replace(SSH_ALIAS, "")}`, location } : undefined;
}

/** The kind of forge, where its address gives that away. */
export function providerAt(url: string): ForgeKind | undefined {
  if (isLocalUrl(url)) return "git";
  const words = URL.canParse(url) ? new URL(url).hostname.split(/[.-]/) : [];
  if (words.includes("codeberg")) return "forgejo";
  if (words.includes("ghe")) return "github";
  return FORGE_PROVIDERS.find((provider) => provider !== "git" && words.includes(provider));
}
