import { ignoreFailure, ReconcileError } from "../../core/errors.js";
import { Absent } from "../../core/facts/registry.js";
import { type Volatile, versionOf } from "../../core/facts/volatile.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { once, remember } from "../../core/memo.js";
import { onDemand } from "../../core/need.js";
import type { Trust } from "../access/trust.js";
import type { Context } from "../context.js";

const VERSION_TAGS = ["v[0-9]*", "[0-9]*.[0-9]*"];

export const NO_COMMIT = new Absent("the directory is in no git repo with a commit.", "Run this in a checkout.", true);
const DETACHED = new Absent("no branch is checked out.", "Check out a branch.", true);
const NO_TAGS = new Absent(
  "this shallow clone does not reach a version tag.",
  "Check out the whole history: `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab.",
  true,
);

/** What a checkout's git history and forge say. Each answer may throw a `Need`, and git runs only for those that are asked. */
export function checkoutFacts(directory: string, context: Context, trust: Trust) {
  const load = () => import("../../adapters/git/worktree.js");
  const open = once(async () => (await load()).Worktree.open(directory, context.env));
  const worktree = onDemand(open);
  const ask = async (...args: string[]) => (await open())?.ask(...args);
  const isShallow = once(async () => (await ask("rev-parse", "--is-shallow-repository")) === "true");
  const originUrl = once(async () => (await load()).readOriginUrl({ cwd: directory, env: context.env }));

  const volatile: Volatile = {
    sha: () => worktree()?.head ?? NO_COMMIT,
    date: once(() => context.now().toISOString().slice(0, 10)),
    branch: onDemand(async () => {
      const branch = context.job?.branch ?? (await ask("symbolic-ref", "--quiet", "--short", "HEAD"));
      return branch ?? ((await open()) ? DETACHED : NO_COMMIT);
    }),
    version: onDemand(async () => {
      const head = (await open())?.head;
      if (head === undefined) return NO_COMMIT;
      const described = await ask("describe", "--tags", "--long", ...VERSION_TAGS.map((glob) => `--match=${glob}`));
      const [, nearest, distance] = /^(.+)-(\d+)-g[\da-f]+$/.exec(described ?? "") ?? [];
      if (nearest === undefined) return (await isShallow()) ? NO_TAGS : versionOf([], false, head);
      // Between the tags of one commit, git chooses by their kind and age.
      const at = `--points-at=refs/tags/${nearest}^{commit}`;
      const listed = await ask("tag", "--list", "--no-column", "--sort=-version:refname", at, ...VERSION_TAGS);
      return versionOf([...(listed?.split("\n") ?? []), nearest], distance === "0", head);
    }),
  };

  const firstCommitDate = onDemand(async () => {
    const { earliestDay, fetchFirstCommitDate, ROOT_COMMITS } = await import("../../adapters/git/fetch.js");
    if (await isShallow()) {
      const url = await originUrl();
      if (url !== undefined) return fetchFirstCommitDate((await trust.access()).remote(url), context.env);
      const message = 'this clone is shallow, and has no "origin" to fetch its history from.';
      throw new ReconcileError("git", { message, hint: "Run `git fetch --unshallow`." });
    }
    const log = await ask(...ROOT_COMMITS, "HEAD");
    if (log) return earliestDay(log);
    throw new ReconcileError("git", { message: NO_COMMIT.reason, hint: NO_COMMIT.hint });
  });

  const topics = new Map<string, () => readonly string[] | undefined>();
  const askTopics = async (satellite: Satellite) => {
    const { describeRepo } = await import("../access/list-group.js");
    // A clone must work with no network.
    const traits = await describeRepo(satellite, satellite.anchor.location, await trust.access()).catch(ignoreFailure);
    return traits?.topics;
  };
  const topicsOf = (satellite: Satellite) =>
    remember(topics, satellite.forge.url, () => onDemand(() => askTopics(satellite)))();

  return { volatile, firstCommitDate, origin: onDemand(originUrl), topicsOf };
}
