import type { ForgeRepo } from "../../adapters/forges/forge.js";
import type { Right, Rights, Verdict } from "../../adapters/forges/rights.js";
import type { GitOptions } from "../../adapters/git/process.js";
import { listBranches } from "../../adapters/git/refs.js";
import { askRemote } from "../../adapters/git/remote.js";
import type { ForgeSettings } from "../../core/config/schema.js";
import type { DoctorCheck } from "../../core/doctor/report.js";
import { attemptAsync, ReconcileError } from "../../core/errors.js";
import { isLocalUrl } from "../../core/git-address.js";
import type { Access } from "../access/access.js";
import { failed, passed } from "./results.js";

/** A repo, and what the config wants done in it. */
export interface RepoNeeds {
  forge: ForgeSettings;
  location: string;
  org: string;
  base?: string;
  rights: readonly Right[];
}

export interface Clients {
  access: Access;
  /** Points git at an empty repository. */
  git: GitOptions;
  now: Date;
}

const ACTIONS: Record<Right, string> = {
  push: "push",
  "push-to-base": "push to the base branch",
  "pull-requests": "open pull requests",
  workflows: "change workflow files",
  labels: "add labels",
  "auto-merge": "set auto-merge",
  comments: "post the preview comment",
  about: "set the description",
};

const EXPIRY_NOTICE_MS = 14 * 24 * 3_600_000;
/** A branch that no repo has. */
const NO_BRANCH = "stagefreight-doctor-no-such-branch";

/** Finds the repo's token, without sending it anywhere. */
export async function checkToken({ forge, location, org }: RepoNeeds, access: Access): Promise<DoctorCheck[]> {
  const isPlain = forge.provider === "git";
  if (isPlain && (!forge.credentials || !/^https?:/i.test(forge.url))) {
    return [passed("token", isLocalUrl(forge.url) ? "It needs no token." : "Git uses your own credentials.")];
  }
  const find = async () => {
    const { credential } = await access.connection(forge, location, org);
    await credential.token();
    return credential.source;
  };
  const source = await attemptAsync(find());
  if (!(source instanceof ReconcileError)) return [passed("token", `The token comes from ${source}.`)];
  return isPlain ? [passed("token", "No token is set, so git uses your own credentials.")] : failed("token", source);
}

/** The token, whether it reads the repo through the API and through git, and each right that is needed there. */
export async function checkRepo(needs: RepoNeeds, clients: Clients): Promise<DoctorCheck[]> {
  const token = await checkToken(needs, clients.access);
  if (token.some(({ status }) => status === "failed")) return token;
  const result = await attemptAsync(readRepo(needs, clients));
  const checks = result instanceof ReconcileError ? failed("read", result) : result;
  return [...token, ...checks.map((each) => (each.check === "expiry" ? each : { ...each, at: needs.location }))];
}

async function readRepo(needs: RepoNeeds, clients: Clients): Promise<DoctorCheck[]> {
  const { access, git } = clients;
  const repo = await access.repo(needs.forge, needs.location, needs.org);
  const survey = await repo.survey({ branch: NO_BRANCH, texts: [], ids: [] });
  const { defaultBranch, branches } = await listBranches(repo.remote, git, needs.base ? [needs.base] : []);
  const base = needs.base ?? survey.defaultBranch ?? defaultBranch;
  const checks = [passed("read", "read")];
  const warn = (message: string, hint: string) => checks.push({ status: "warning", check: "repo", message, hint });
  if (survey.movedTo) warn(`It is now ${survey.movedTo}.`, "Update its name in the config.");
  if (survey.archived) warn("It is archived, so nothing can change it.", "Remove it from the config, or unarchive it.");
  else if (survey.empty || branches.size === 0) warn("It has no commit yet.", "Push a first commit.");
  else if (needs.base && !branches.has(needs.base)) {
    const hint = 'Create it, or correct "pull_request.base".';
    checks.push({ status: "failed", check: "repo", message: `It has no branch ${needs.base}.`, hint });
  } else checks.push(...(await checkRights(repo, needs.rights, base ?? "", clients)));
  return checks;
}

async function checkRights(repo: ForgeRepo, needed: readonly Right[], base: string, { git, now }: Clients) {
  const told = await attemptAsync<Rights>(repo.rights?.(base) ?? Promise.resolve({}));
  if (told instanceof ReconcileError) return failed("rights", told);
  const expiry = checkExpiry(told.expires, now);
  if (needed.includes("push")) {
    // Every other right depends on pushing, so report only this failure.
    const refusal = typeof told.push === "string" ? [checkOf("push", told.push)] : await tryPush(repo, git);
    if (refusal) return [...expiry, ...refusal];
  }
  const rights = { ...told, push: true } as const;
  return [...expiry, ...needed.map((right) => checkOf(right, rights[right]))];
}

/** A server decides whether a login may push when git opens the connection. A dry run sends nothing after that. */
async function tryPush({ remote, explainPush }: ForgeRepo, git: GitOptions): Promise<DoctorCheck[] | undefined> {
  const result = await attemptAsync(
    askRemote("push to", remote, ["push", "--dry-run", "origin", `:refs/heads/${NO_BRANCH}`], git),
  );
  if (!(result instanceof ReconcileError)) return undefined;
  return failed("push", result).map((each) => ({ ...each, hint: explainPush?.(each.message)?.hint ?? each.hint }));
}

function checkOf(check: Right, verdict: Verdict): DoctorCheck {
  const action = ACTIONS[check];
  if (verdict === true) return passed(check, action);
  if (verdict === undefined) return { status: "unknown", check, message: action };
  if (typeof verdict === "string") return { status: "failed", check, message: `Cannot ${action}.`, hint: verdict };
  return { status: "warning", check, ...verdict.warning };
}

function checkExpiry(day: string | undefined, now: Date): DoctorCheck[] {
  if (day === undefined) return [];
  const check = passed("expiry", `It expires on ${day}.`);
  const isSoon = Date.parse(day) - now.getTime() < EXPIRY_NOTICE_MS;
  return [isSoon ? { ...check, status: "warning", hint: "Replace it before then." } : check];
}
