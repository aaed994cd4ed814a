import type { Environment } from "../../git/process.js";
import { Api, type ApiOptions } from "../../http/api.js";
import type { Limits } from "../../http/rate-limit.js";
import type { RepoAddress } from "../connection.js";

/** https://docs.github.com/rest/using-the-rest-api/rate-limits-for-the-rest-api. No header announces these. */
const CLOUD_LIMITS: Partial<Limits> = { writeGapMs: 1000, createsPerHour: 500, blindWaitMs: 60_000 };

/** The API URLs and rate limits of the GitHub at `url`. An Enterprise Server sends its limits in headers. */
export function githubHost(url: string, env: Environment) {
  const { hostname } = new URL(url);
  if (/^(www\.)?github\.com$|\.ghe\.com$/.test(hostname)) {
    const rest = `https://api.${hostname.replace(/^www\./, "")}`;
    return { rest, graph: `${rest}/graphql`, limits: CLOUD_LIMITS };
  }
  // A runner knows where its own server's API is.
  const rest = (env.GITHUB_SERVER_URL === url && env.GITHUB_API_URL) || `${url}/api/v3`;
  return { rest, graph: `${rest.replace(/\/v3\/?$/, "")}/graphql` };
}

/** One repo's part of a batched GraphQL query. Its data and its errors come back under the alias `r<index>`. */
export function repositoryField({ location }: RepoAddress, index: number, fields: string): string {
  const [owner, ...name] = location.split("/");
  return `r${index}: repository(owner: ${JSON.stringify(owner)}, name: ${JSON.stringify(name.join("/"))}) { ${fields} }`;
}

export function githubApi(url: string, token: () => Promise<string>, options: ApiOptions & { env: Environment }): Api {
  const { rest, limits } = githubHost(url, options.env);
  const headers = async () => ({ accept: "application/vnd.github+json", authorization: `Bearer ${await token()}` });
  return new Api(rest, headers, { ...options, limits });
}
