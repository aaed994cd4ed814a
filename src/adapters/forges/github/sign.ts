import * as v from "valibot";
import { withSignOff } from "../../../core/pull-request/marks.js";
import { SIGNING_KEY_VARIABLE } from "../../git/sign.js";
import { type Api, hasStatus } from "../../http/api.js";
import type { Connection } from "../connection.js";
import type { Signer } from "../forge.js";

const CreatedCommit = v.object({
  sha: v.string(),
  author: v.object({ name: v.string(), email: v.string() }),
  verification: v.object({ verified: v.boolean() }),
});

/** Returns a function from a repo's API path to its signer. GitHub signs only for an App's or a job's token. */
export function githubSigners(api: Api, { credential, warn }: Connection) {
  /** The token's bot user. Its email format depends on the server, so it is read from a throwaway commit. */
  let author: v.InferOutput<typeof CreatedCommit>["author"] | undefined;
  const warnUnsigned = (cause: string) =>
    warn({
      message: `GitHub did not sign our commit: ${cause}.`,
      hint: `Where a repo requires signatures, set ${SIGNING_KEY_VARIABLE}.`,
    });

  return async (repo: string): Promise<Signer | undefined> => {
    if (!(await credential.token()).startsWith("ghs_")) return undefined;
    return async (commit, signOff) => {
      // A commit that names its author is not signed.
      const create = (message: string) => api.ask("POST", `${repo}/git/commits`, { ...commit, message }, CreatedCommit);
      try {
        if (signOff) author ??= (await create(commit.message)).author;
        const signedOffBy = author && signOff ? `${author.name} <${author.email}>` : undefined;
        const { sha, verification } = await create(withSignOff(commit.message, signedOffBy));
        if (!verification.verified) warnUnsigned("an Enterprise Server signs only with web commit signing turned on");
        return sha;
      } catch (error) {
        if (!hasStatus(error, 422)) throw error;
        warnUnsigned(error.detail || "it refused the tree");
        return undefined;
      }
    };
  };
}
