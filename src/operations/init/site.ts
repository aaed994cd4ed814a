import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { isDirectory } from "../../adapters/disk/paths.js";
import { runGit } from "../../adapters/git/process.js";
import { isLocation, splitLocation } from "../../core/config/anchor.js";
import { ReconcileError } from "../../core/errors.js";
import { isAbsolutePath, withoutPassword } from "../../core/git-address.js";
import { providerAt, type Site, splitRemote } from "../../core/init/site.js";
import { FORGE_PROVIDERS, type ForgeKind } from "../../core/providers.js";
import type { Context } from "../context.js";

export interface SiteOptions {
  provider?: ForgeKind;
  /** The forge's address. */
  url?: string;
  /** The repo's location on it. */
  project?: string;
  /** Its default branch. */
  branch?: string;
}

export const STAND_IN_GROUP = "your-org";
const HOSTED: Partial<Record<ForgeKind, string>> = { github: "https://github.com", gitlab: "https://gitlab.com" };

/** An address as a config may hold it: with no secret in it, and a directory as a `file:` URL. */
export function portableAddress(address: string, directory: string): string {
  const isPath = isAbsolutePath(address) || /^\.\.?[/\\]/.test(address);
  return (isPath ? pathToFileURL(resolve(directory, address)).href : withoutPassword(address)).replace(/\/+$/, "");
}

export function checkLocation(location: string, flag: string): string {
  if (isLocation(location)) return splitLocation(location).location;
  const message = `"${withoutPassword(location)}" is not a location.`;
  throw new ReconcileError("usage", { message, hint: `Give ${flag} as group/name.` });
}

/** Where the repo in `directory` lives: by the options, else by `origin`, else by asking. `nearby` is a repo on its forge. */
export async function findSite(directory: string, options: SiteOptions, nearby: string | undefined, context: Context) {
  const git = async (...args: string[]) =>
    (isDirectory(directory) && (await runGit(args, { cwd: directory, env: context.env })).stdout.trim()) || undefined;
  const [origin, originHead, current, prefix] = await Promise.all([
    git("config", "--get", "remote.origin.url"),
    git("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"),
    git("symbolic-ref", "--quiet", "--short", "HEAD"),
    git("rev-parse", "--show-prefix"),
  ]);
  if (prefix !== undefined) {
    const message = `This is the directory ${prefix} of a repo, where no forge would find the workflow.`;
    throw new ReconcileError("usage", { message, hint: "Run this at the top of the repo, or `git init` here first." });
  }

  const forgeAddress = (text: string) => portableAddress(text, context.cwd).replace(/^(?!\w+:\/\/)/, "https://");
  const fromFlag = options.url ? forgeAddress(options.url) : undefined;
  const remote = origin === undefined ? undefined : splitRemote(portableAddress(origin, directory), fromFlag);
  const known = fromFlag ?? remote?.url ?? splitRemote(nearby ?? "")?.url;
  const provider = options.provider ?? providerAt(known ?? "") ?? (await askProvider(known, context));
  const url = known ?? HOSTED[provider] ?? forgeAddress(await ask("the forge's address", "--url", context));
  if (!URL.canParse(url) || (provider !== "git" && !/^https?:/i.test(url))) {
    const hint = "Give --url, such as https://git.example.com.";
    throw new ReconcileError("usage", { message: `"${url}" is not the address of a ${provider} forge.`, hint });
  }

  const standIn = `${STAND_IN_GROUP}/${basename(directory).replace(/[^\w.-]+|^\W/g, "_") || "policy"}`;
  const asked = () => context.ask?.({ message: "Where does this repo live, as group/name?", default: standIn });
  const location = checkLocation(options.project ?? remote?.location ?? (await asked()) ?? standIn, "--project");
  const branch = options.branch ?? originHead?.replace(/^origin\//, "") ?? current ?? "main";
  return { site: { provider, url, location, branch } satisfies Site, hasOrigin: Boolean(origin) };
}

async function askProvider(url: string | undefined, context: Context): Promise<ForgeKind> {
  if (url === undefined && !context.ask) return "github";
  const what = url === undefined ? "the kind of forge" : `the kind of forge at ${url}`;
  return (await ask(what, `--provider ${FORGE_PROVIDERS.join("|")}`, context, FORGE_PROVIDERS)) as ForgeKind;
}

async function ask(what: string, flag: string, context: Context, choices?: readonly string[]): Promise<string> {
  if (context.ask) return context.ask({ message: `What is ${what}?`, choices });
  throw new ReconcileError("usage", { message: `Nothing tells ${what}.`, hint: `Give ${flag}.` });
}
