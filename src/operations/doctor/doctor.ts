import pLimit from "p-limit";
import { repoDirectory } from "../../adapters/disk/paths.js";
import { listBranches } from "../../adapters/git/refs.js";
import { SIGNING_KEY_VARIABLE } from "../../adapters/git/sign.js";
import { gitVersion, gitVersionProblem } from "../../adapters/git/version.js";
import { forgeOf } from "../../core/config/anchor.js";
import { metadataTargets } from "../../core/config/metadata.js";
import { isPolicy } from "../../core/config/resolve.js";
import { governanceSourceIn } from "../../core/config/trusted.js";
import type { DoctorCheck, DoctorReport } from "../../core/doctor/report.js";
import { sampleSatellites } from "../../core/doctor/sample.js";
import { attemptAsync, ReconcileError } from "../../core/errors.js";
import { isPaused } from "../../core/fleet/catalog/delivery.js";
import { graphOf } from "../../core/fleet/catalog/graph.js";
import type { Policy } from "../../core/fleet/catalog/policy.js";
import type { UnnamedRepos } from "../../core/fleet/unnamed.js";
import { targetReposOf } from "../../core/metadata/target-repos.js";
import { gather, runWithLoads } from "../../core/need.js";
import { count } from "../../report/text.js";
import type { PolicyWorkspace } from "../access/base-policy.js";
import { type LoadedConfig, loadConfig } from "../config/config.js";
import { type Context, trackingSecrets } from "../context.js";
import { concealed } from "../fleet/concealed.js";
import { refuseLocalForge } from "../fleet/policy/local-forge.js";
import { openPolicy } from "../fleet/policy/open-policy.js";
import { createRun } from "../fleet/run.js";
import { select } from "../fleet/select.js";
import { inWorkspace } from "../fleet/workspace.js";
import { type Clients, checkRepo, checkToken } from "./forge.js";
import { needsOf } from "./needs.js";
import { checkImage, checkRegistryToken } from "./registry.js";
import { atMostWarning, DoctorResults, failed, type Heading, passed, SETUP } from "./results.js";

interface DoctorOptions {
  /** The directory of the policy repo, or of one satellite. */
  path?: string;
  /** Look at every satellite that these globs name, in place of a few. */
  only?: readonly string[];
}

const REPOS_AT_ONCE = 6;

/** Checks git, the config, and the token and rights for each forge and registry. It only reads. */
export function doctor(options: DoctorOptions, context: Context): Promise<DoctorReport> {
  return concealed(options, context, async (quiet, unnamed) => {
    const report = await checkAll(options, quiet, unnamed);
    return unnamed?.conceal(report) ?? report;
  });
}

async function checkAll(options: DoctorOptions, host: Context, unnamed?: UnnamedRepos): Promise<DoctorReport> {
  const { context, secrets } = trackingSecrets(host);
  const found = new DoctorResults(secrets);
  const directory = repoDirectory(context.cwd, options.path);
  // With a git that is missing or too old, every other check would fail for that one cause.
  if (!(await found.attempt("git", () => checkGit(found, context)))) return found.report;
  const loaded = await found.attempt("config", () => loadConfig({ path: options.path, dryRun: true }, context));
  if (!loaded) return found.report;

  await inWorkspace(directory, context, unnamed, (workspace) =>
    workspace.stores.use(async (store) => {
      const git = { env: context.env, repository: store.newRepository() };
      const clients = { access: await loaded.access(), git, now: context.now() };
      const { node } = loaded.config;
      if (isPolicy(node) || governanceSourceIn(node)) {
        // The config's `trust` has found the tokens already.
        await found.attempt("policy", () => checkFleet(found, options, { ...workspace, trust: loaded }, clients));
      } else found.add(SETUP, [passed("config", "The config is valid, and names no policy.")]);
      await found.attempt("config", () => checkTargets(found, loaded, clients, context));
      await checkUnused(found, loaded, clients);
    }),
  );
  return found.report;
}

async function checkGit(found: DoctorResults, { env }: Context): Promise<true> {
  const signsWithSsh = env[SIGNING_KEY_VARIABLE]?.includes("PRIVATE KEY");
  const problem = await gitVersionProblem(env, signsWithSsh ? "ssh-signing" : "run");
  if (problem) throw new ReconcileError("git", problem);
  found.add(SETUP, [passed("git", `git ${await gitVersion(env)} is new enough.`)]);
  return true;
}

/** The policy, its repo, and a sample of its satellites. In a satellite, that sample is the satellite. */
async function checkFleet(found: DoctorResults, { only }: DoctorOptions, workspace: PolicyWorkspace, clients: Clients) {
  const run = await createRun(await openPolicy({ dryRun: true }, workspace), workspace);
  const { policy, own } = run;
  const { fleet, chosen } = select(run, { only });
  const active = chosen.filter((each) => !isPaused(each));
  const sample = only?.length ? active : sampleSatellites(active);
  found.satellites = { checked: sample.length, total: fleet.filter((each) => !isPaused(each)).length };
  const summary = own
    ? `The policy at ${policy.url} lists this repo in the stack "${own.stack.id}".`
    : `The policy is valid, and has ${count(fleet.length, "satellite")}.`;
  found.add(SETUP, [passed("policy", summary)]);
  for (const { fault } of active) if (fault) found.add(SETUP, failed("discover", fault));

  if (!own) await checkPolicyRepo(found, policy, workspace, clients);

  const limit = pLimit(REPOS_AT_ONCE);
  const results = await limit.map(sample, async (satellite) => {
    refuseLocalForge(run, satellite);
    const withLayers = () => runWithLoads(() => needsOf(satellite, graphOf(policy, satellite)));
    const needs = (await found.attempt("layers", withLayers)) ?? needsOf(satellite, undefined);
    return { satellite, checks: await checkRepo(needs, clients) };
  });
  for (const { satellite, checks } of results) {
    found.add({ kind: "forge", id: satellite.anchor.forge, url: satellite.forge.url }, checks);
  }
}

async function checkPolicyRepo(found: DoctorResults, policy: Policy, { worktree }: PolicyWorkspace, clients: Clients) {
  const { access, git } = clients;
  const { forge: id, location } = policy.anchor;
  const forge = forgeOf(policy.config, id, {});
  const rights = forge.provider === "git" ? [] : (["comments"] as const);
  const checks = await checkRepo({ forge, location, org: access.orgOf(location), rights }, clients);
  // A rollout only lists this repo's branches, for which the job's own token or the checkout's credentials will do.
  const isListed = async () =>
    !((await attemptAsync(listBranches(access.remote(policy.url), git))) instanceof ReconcileError) ||
    (await worktree?.ask("ls-remote", "origin", "HEAD")) !== undefined;
  const isMinor = checks.some(({ status }) => status === "failed") && (await isListed());
  found.add({ kind: "forge", id, url: forge.url }, isMinor ? checks.map(atMostWarning) : checks);
}

/** The repos and images to which this repo publishes its metadata. */
async function checkTargets(found: DoctorResults, { config, facts }: LoadedConfig, clients: Clients, context: Context) {
  const targetRepos = await runWithLoads(() =>
    gather(metadataTargets(config, facts), (each) => targetReposOf(each, config, facts)),
  );
  for (const targetRepo of targetRepos.flat()) {
    const { host, surface: id, location, org, slots } = targetRepo;
    if ("registry" in host) {
      const checks = await checkImage(host.registry, targetRepo, clients.access, context);
      found.add({ kind: "registry", id, url: host.registry.url }, checks);
    } else {
      const checks = await checkRepo({ ...host, location, org, rights: slots ? ["about"] : [] }, clients);
      found.add({ kind: "forge", id, url: host.forge.url }, checks);
    }
  }
}

/** The forges and registries in which this repo does nothing, such as those that a policy only passes on. */
async function checkUnused(found: DoctorResults, { config }: LoadedConfig, { access }: Clients) {
  const { forges = {}, registries = {} } = config.settings;
  const location = config.anchor?.location ?? "";
  const org = access.orgOf(location);
  const add = (heading: Heading, checks: DoctorCheck[]) => {
    const isFound = checks[0]?.status === "ok";
    found.add(heading, isFound ? checks : [passed("token", "No token is set, and none of these checks needs one.")]);
  };
  for (const [id, forge] of Object.entries(forges)) {
    const heading = { kind: "forge", id, url: forge.url } as const;
    if (!found.has(heading)) add(heading, await checkToken({ forge, location, org, rights: [] }, access));
  }
  for (const [id, registry] of Object.entries(registries)) {
    const heading = { kind: "registry", id, url: registry.url } as const;
    if (!found.has(heading)) add(heading, checkRegistryToken(registry, org, access));
  }
}
