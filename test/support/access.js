import { stringify } from "yaml";
import { trustedConfig } from "../../src/core/config/trusted.js";
import { entryOf, overlay } from "../../src/core/tree.js";
import { Access } from "../../src/operations/access/access.js";
import { createContext } from "../../src/operations/context.js";

export const BRANCH = "stagefreight-reconcile";

/** An `Access` that trusts this config, with what it warned of and masked. */
export function accessWith(trusted, given = {}) {
  const [warnings, masked] = [[], []];
  const context = createContext({
    env: {},
    warn: (each) => warnings.push(each),
    mask: (each) => masked.push(each),
    ...given,
  });
  const tree = overlay(new Map([[".stagefreight.yml", entryOf(stringify(trusted))]]));
  return { access: new Access(context, trustedConfig(tree)), warnings, masked };
}

/** One run's view of a forge: `repo(location)` and `survey(location)` share its batches and limits. */
export function connectTo(forge, given = { env: { HUB_TOKEN: forge.token } }) {
  const hub = { provider: forge.provider, url: forge.url, credentials: "HUB" };
  const run = accessWith({ forges: { hub } }, given);
  const repo = (location) => run.access.repo(hub, location, location.split("/")[0]);
  const survey = async (location, request) =>
    (await repo(location)).survey({ branch: BRANCH, texts: [], ids: [], ...request });
  return { ...run, repo, survey };
}

export function spec(fields) {
  return { branch: BRANCH, base: "main", title: "Sync", body: "The text.", draft: false, ...fields };
}

let pushes = 0;

/** Puts our branch of a double's repo one new commit ahead of the default one, with no process. Gives the commit. */
export function setBranch({ git }) {
  const tree = git.objects.writeTree({ "new.txt": `${++pushes}\n` });
  git.setTip(BRANCH, git.objects.writeCommit({ tree, parents: [git.tip()], message: "Sync" }));
  return git.tip(BRANCH);
}

/** Pushes our branch, one commit ahead of the default one. */
export async function pushBranch(clone, files = { "new.txt": `${++pushes}\n` }) {
  await clone.checkout();
  await clone.git("push", "-q", "-f", "origin", `HEAD:refs/heads/${BRANCH}`);
  await clone.push(files, BRANCH);
}
