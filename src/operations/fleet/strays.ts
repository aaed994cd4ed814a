import type { ForgeRepo, FoundPullRequest, SearchedState, Survey } from "../../adapters/forges/forge.js";
import { groupBy } from "../../core/collections.js";
import { attemptAsync, ReconcileError } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { policyId } from "../../core/fleet/catalog/delivery.js";
import type { Policy } from "../../core/fleet/catalog/policy.js";
import { remember } from "../../core/memo.js";
import { readMark, withMark } from "../../core/pull-request/marks.js";
import { code } from "../../report/markdown.js";
import type { Access } from "../access/access.js";
import type { Context } from "../context.js";
import { pullsIn } from "../pull-request/surveyed.js";

/** Stored as a mark's `shown`. No digest equals it, so the pull request is rewritten if the repo is listed again. */
const LEFT = "left";

const LEFT_TEXT = "**This repo has left the policy's catalog, so this request is no longer kept up to date.**\n\n";

const isSame = (one: string | undefined, other: string) => one?.toLowerCase() === other.toLowerCase();

type ByRepo = ReadonlyMap<string, FoundPullRequest[]>;

/**
 * Open pull requests of this policy that no survey asks about, since their branch is no longer in the settings, or
 * their repo no longer in the catalog. One search for each token finds them. A failure is only a warning.
 */
export class Strays {
  readonly #searches = new Map<Promise<FoundPullRequest[]>, { forge: Satellite["forge"]; found: Promise<ByRepo> }>();
  readonly #failures: ReconcileError[] = [];

  constructor(
    private readonly policy: Policy,
    private readonly access: Access,
    private readonly context: Context,
  ) {}

  /** Starts the search with this repo's token, and gives our open pull requests by location, in lower case. */
  async search(forge: Satellite["forge"], repo: ForgeRepo): Promise<ByRepo> {
    const search = repo.searchPullRequests?.("open");
    if (!search) return new Map();
    const start = async () => {
      const ours = (await this.#tolerate(() => search))?.filter(({ body }) => this.#isOurs(body));
      return groupBy(ours ?? [], ({ location }) => location.toLowerCase());
    };
    return remember(this.#searches, search, () => ({ forge, found: start() })).found;
  }

  /** The branches of our open pull requests in a repo, apart from the pull requests that its survey shows. */
  async branchesIn({ forge, anchor }: Satellite, repo: ForgeRepo, survey: Survey): Promise<string[]> {
    const found = (await this.search(forge, repo)).get((survey.movedTo ?? anchor.location).toLowerCase()) ?? [];
    const known = new Set(pullsIn(survey, "open").map(({ number }) => number));
    const unknown = found.filter(({ number }) => !known.has(number));
    return (await this.#tolerate(() => Promise.all(unknown.map((pull) => pull.branch())))) ?? [];
  }

  /**
   * The new location of a repo that used to have this entry's name, unless the catalog lists it. It is found by the
   * marks of our pull requests there, which still hold the old name.
   */
  async renamedRepo({ forge, anchor }: Satellite, repo: ForgeRepo): Promise<string | undefined> {
    const search = (state: SearchedState) => this.#tolerate(async () => repo.searchPullRequests?.(state));
    const found = (await Promise.all([search("open"), search("merged")])).flatMap((each) => each ?? []);
    const isListed = (location: string) =>
      this.policy.satellites.some((each) => each.forge.url === forge.url && isSame(each.anchor.location, location));
    const hadName = ({ body }: FoundPullRequest) => isSame(readMark(body)?.at, anchor.location) && this.#isOurs(body);
    return found.find((pull) => hadName(pull) && !isListed(pull.location))?.location;
  }

  /** Turns auto-merge off in repos that have left the catalog. Their pull requests stay, for their owners to decide. */
  async stopAutoMerges(isPublic: boolean): Promise<void> {
    const { satellites, config, anchor } = this.policy;
    const home = config.settings.forges?.[anchor.forge];
    if (home && satellites.length === 0) await this.search(home, await this.#repo(home, anchor.location));
    const listed = new Set(satellites.map(({ forge, anchor }) => `${forge.url} ${anchor.location.toLowerCase()}`));
    for (const { forge, found } of this.#searches.values()) {
      for (const pull of [...(await found).values()].flat()) {
        // A repo that was renamed is still listed under the name in the mark.
        const { at = "", shown } = readMark(pull.body) ?? {};
        const isListed = [pull.location, at].some((location) => listed.has(`${forge.url} ${location.toLowerCase()}`));
        if (!isListed && shown !== LEFT) await this.#tolerate(() => this.#stopAutoMerge(forge, pull, isPublic));
      }
    }
  }

  warnOfFailures(isPublic: boolean): void {
    const [failure] = this.#failures;
    if (!failure) return;
    const message =
      "Pull requests from an old branch, or in a repo that has left the catalog, may still merge by themselves.";
    this.context.warn({
      message: `${message} ${isPublic ? "The search for them failed." : failure.problems[0]?.message}`,
      hint: failure.problems[0]?.hint,
    });
  }

  async #stopAutoMerge(forge: Satellite["forge"], found: FoundPullRequest, isPublic: boolean): Promise<void> {
    const { location } = found;
    const repo = await this.#repo(forge, location);
    const branch = await found.branch();
    const { open, archived, public: isShown } = await repo.survey({ branch, texts: [], ids: [] });
    const mark = readMark(open?.body);
    if (!repo.api || archived || open?.number !== found.number || !mark || mark.shown === LEFT) return;
    await repo.api.stopAutoMerge(open);
    const body = LEFT_TEXT + withMark(open.body, { ...mark, shown: LEFT, automerge: false });
    await repo.api.ensurePullRequest(open, { ...open, branch, body });
    const [name, address] = isPublic && !isShown ? ["A private repo", "Its pull request"] : [location, open.url];
    this.context.warn({
      message: `${name} has left the catalog. ${address} stays open, and will not merge by itself.`,
    });
  }

  #repo(forge: Satellite["forge"], location: string): Promise<ForgeRepo> {
    return this.access.repo(forge, location, this.access.orgOf(location));
  }

  /** The first release's marks do not name their policy, but its text does. */
  #isOurs(body: string): boolean {
    const mark = readMark(body);
    if (mark?.policy !== undefined) return mark.policy === policyId(this.policy);
    return mark !== undefined && body.includes(` stack of [${code(this.policy.anchor.location)}]`);
  }

  async #tolerate<T>(task: () => Promise<T>): Promise<T | undefined> {
    const result = await attemptAsync(task());
    if (!(result instanceof ReconcileError)) return result;
    this.#failures.push(result);
    return undefined;
  }
}
