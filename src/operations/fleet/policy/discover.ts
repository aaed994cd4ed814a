import pLimit from "p-limit";
import type { ListedRepo } from "../../../adapters/forges/list-repos.js";
import { cloneUrl, forgeOf, repoKey, webUrl } from "../../../core/config/anchor.js";
import { ReconcileError } from "../../../core/errors.js";
import { repoOf, type Satellite, type Search } from "../../../core/fleet/catalog/catalog.js";
import {
  hasLeft,
  isMorePublic,
  matchesName,
  matchesTopics,
  onePerRepo,
  type Visibility,
} from "../../../core/fleet/catalog/discover.js";
import type { Policy } from "../../../core/fleet/catalog/policy.js";
import { isLocalUrl } from "../../../core/git-address.js";
import { once, remember } from "../../../core/memo.js";
import { CONFIG_FILE } from "../../../core/paths.js";
import { count, nameSome } from "../../../report/text.js";
import type { Access } from "../../access/access.js";
import type { PolicyWorkspace } from "../../access/base-policy.js";
import { describeRepo, listGroup } from "../../access/list-group.js";
import { refuseLocalForge } from "./local-forge.js";

const REPOS_AT_ONCE = 8;

/** Turns the searches of a policy, and of the base that it is compared with, into satellites. */
export class Discovery {
  readonly #listings = new Map<string, Promise<ListedRepo[]>>();
  readonly #limit = pLimit(REPOS_AT_ONCE);
  /** The policy repo's visibility, or `undefined` if no forge reports it. */
  readonly #visibility: () => Promise<Visibility | undefined>;

  constructor(
    private readonly policies: readonly [Policy, ...Policy[]],
    private readonly access: Access,
    private readonly workspace: PolicyWorkspace,
  ) {
    this.#visibility = once(() => this.#askVisibility());
  }

  /** The policy, with the repos that it finds after those that it lists. */
  async expand(policy: Policy): Promise<Policy> {
    const taken = new Set([repoKey(policy.url), ...policy.satellites.map(repoOf)].map((key) => key.toLowerCase()));
    const found = await Promise.all(policy.searches.map((search) => this.#find(search, taken, policy)));
    return { ...policy, satellites: [...policy.satellites, ...onePerRepo(found.flat())] };
  }

  async #find(search: Search, taken: ReadonlySet<string>, policy: Policy): Promise<Satellite[]> {
    const { context, stores } = this.workspace;
    const { has = [] } = search.conditions;
    const listed = await this.#list(search);
    const own = await this.#visibility();
    const isFree = (location: string) => !taken.has(repoKey(cloneUrl(search.sample.forge, location)).toLowerCase());
    const candidates = listed.filter(
      ({ isInactive, location, topics }) =>
        !isInactive && isFree(location) && matchesName(search, location) && matchesTopics(search, topics),
    );
    const mayBePublic = own === "public" || (context.job?.isPublic ?? (!own && !isLocalUrl(policy.url)));
    // Conceal repos that do not match too: a warning may name one that still has an open pull request of ours.
    for (const { location, visibility } of mayBePublic ? [...candidates, ...listed] : []) {
      if (visibility !== "public" && isFree(location)) this.workspace.unnamed?.add(location);
    }
    const files = await this.#limit.map(candidates, (repo) => repo.files(stores));
    const matches = candidates.filter(
      (_, index) => has.every((path) => files[index]?.paths.includes(path)) && !hasLeft(files[index]?.text),
    );
    const isTooPublic = ({ visibility }: ListedRepo) => isMorePublic(visibility, own ?? "private");
    const tooPublic = matches.filter(isTooPublic).map(({ location }) => location);
    const { position, stack, forge } = search.sample;
    if (policy === this.policies[0] && tooPublic.length > 0) {
      context.warn({
        ...position,
        message: `The stack "${stack.id}" leaves out ${count(tooPublic.length, "repo")} more public than the policy: ${nameSome(tooPublic)}.`,
        hint: 'To show the template there, list each under "repos". Otherwise add it to "except".',
      });
    } else if (policy === this.policies[0] && matches.length === 0) {
      context.warn({
        ...position,
        message: `The stack "${stack.id}" discovers no repo among the ${listed.length} that it sees in ${webUrl(forge, search.group)}.`,
        hint: "Check its conditions, and that the token has access to the repos.",
      });
    }
    return matches
      .filter((repo) => !isTooPublic(repo))
      .map(({ location }) => ({ ...search.satelliteAt(location), isDiscovered: true }));
  }

  /** Searches of one group with one token share a listing, which looks for the files of them all. */
  #list(search: Search): Promise<ListedRepo[]> {
    const keyOf = ({ group, sample: { forge, org } }: Search) =>
      JSON.stringify([forge.url, forge.credentials, org, group.toLowerCase()]);
    return remember(this.#listings, keyOf(search), async () => {
      const { access, workspace } = this;
      const { context } = workspace;
      const { group, sample } = search;
      refuseLocalForge({ context, access }, sample);
      await this.#refuseJobToken(search);
      const sharing = this.policies.flatMap(({ searches }) => searches).filter((each) => keyOf(each) === keyOf(search));
      const paths = [...new Set(sharing.flatMap(({ conditions }) => conditions.has ?? []))];
      return listGroup({ ...sample, group }, { paths, text: CONFIG_FILE }, access);
    });
  }

  /** A job's own token silently gets a listing without the group's other private repos. */
  async #refuseJobToken({ group, sample: { forge, anchor, org, position } }: Search): Promise<void> {
    if (forge.provider === "git" || this.workspace.context.job?.isPublic) return;
    if (!(await this.access.connection(forge, anchor.location, org)).credential.isBuiltIn) return;
    if (forge.provider === "github" && (await this.#visibility()) === "public") return;
    const message = `The job's own token cannot list the private repos of ${webUrl(forge, group)}.`;
    throw new ReconcileError("denied", { ...position, message, hint: "Pass the token of an App or a user." });
  }

  async #askVisibility(): Promise<Visibility | undefined> {
    const [{ config, anchor }] = this.policies;
    const owner = { forge: forgeOf(config, anchor.forge), org: this.access.orgOf(anchor.location) };
    return (await describeRepo(owner, anchor.location, this.access))?.visibility;
  }
}
