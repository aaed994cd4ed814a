import { Absent, type FactProvider, type Families } from "./registry.js";

/** The facts that change from one commit or day to the next. Each may throw a `Need`. */
export type Volatile = Record<"version" | "sha" | "branch" | "date", () => string | Absent>;

export function volatileFamilies(volatile: Volatile): Families {
  const family = (read: FactProvider) => ({ members: () => [[[], read] as const] });
  return {
    version: family(volatile.version),
    sha: {
      ...family(volatile.sha),
      variant(name) {
        if (!/^sha:[1-9]\d*$/.test(name)) return undefined;
        return (facts) => {
          const sha = facts.read("sha");
          return typeof sha === "string" ? sha.slice(0, Number(name.slice("sha:".length))) : sha;
        };
      },
    },
    branch: family(volatile.branch),
    date: family(volatile.date),
  };
}

const withheld = () =>
  new Absent(
    "it changes from run to run, so it is never written into a satellite.",
    "Read it in the satellite's own CI, with `stagefreight config facts`.",
  );

/** In a reconcile, a volatile fact would open a pull request on every run. */
export const WITHHELD: Volatile = { version: withheld, sha: withheld, branch: withheld, date: withheld };

/** Sample values, for validating a text whose result is discarded. */
export const STAND_INS: Volatile = {
  version: () => "1.0.0",
  sha: () => "0".repeat(40),
  branch: () => "main",
  date: () => "2000-01-01",
};

/** Of the tags of one commit, a release counts before a prerelease, and both before a floating tag such as `v1`. */
const BEST_TAGS = [/^v?\d+(\.\d+){2,}(\+|$)/, /^v?\d+\.\d+\.\d/, /^v?\d+\.\d+$/, /./];

/** `1.2.3` on the tag `v1.2.3`, and `1.2.3-dev+<short sha>` after it. `tags` are one commit's, the highest first. */
export function versionOf(tags: readonly string[], isAtHead: boolean, sha: string): string {
  const [tag = "0.0.0"] = BEST_TAGS.flatMap((form) => tags.filter((each) => form.test(each)));
  return tag.replace(/^v/, "") + (isAtHead ? "" : `-dev+${sha.slice(0, 7)}`);
}
