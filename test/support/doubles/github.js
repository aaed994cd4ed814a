import { generateKeyPairSync, verify } from "node:crypto";
import { answerGraphQL } from "./github-graphql.js";
import { refuse, repoRoutes } from "./github-rest.js";
import { backgroundJobs } from "./lag.js";
import { caught, reply, router, serve } from "./server.js";
import { World } from "./world.js";

const WORKFLOW_GUARD = `#!/bin/sh
while read -r old new ref; do
  for file in $(git log --format= --name-only "$new" --not --all -- .github/workflows 2>/dev/null); do
    echo "refusing to allow a GitHub App to create or update workflow \\\`$file\\\` without \\\`workflows\\\` permission" >&2
    exit 1
  done
done
`;

/**
 * A GitHub Enterprise Server on loopback, with the helpers of `World.forge` and `serve`.
 *
 * `latency` delays each request by so many milliseconds. A query for more than `maxRepos` times out. `strict` checks
 * each REST exchange against the OpenAPI description that `.ci/tools` installs, and lists faults in `departures`. A new
 * pull request is unknown to the first `lag` requests of each kind.
 */
export async function githubForge({
  latency,
  maxRepos = Infinity,
  lag = 0,
  strict = false,
  now = () => new Date(),
} = {}) {
  const world = Object.assign(new World(), { verified: new Set() });
  const check = strict ? (await import("./github-openapi.js")).departures : () => [];
  const departures = [];
  const apps = new Map();
  const server = await serve((request) => caught(() => handle(request)), { latency });
  const setting = { world, url: server.url, maxRepos, isLate: backgroundJobs(lag) };

  const installation = ({ app, params }) => {
    const index = app.owners.indexOf(params.org ?? params.username);
    return index < 0 ? refuse(404, "Not Found") : reply(200, { id: index + 1, permissions: app.permissions });
  };
  const route = router({
    ...repoRoutes(setting),
    "GET /orgs/{org}/installation": installation,
    "GET /users/{username}/installation": installation,
    "POST /app/installations/{installation_id}/access_tokens"({ app, params }) {
      const expires = new Date(now().getTime() + 3_600_000);
      const token = world.addToken(
        { login: "sync[bot]", owner: app.owners[params.installation_id - 1], expires },
        "ghs_",
      );
      return reply(201, { token, expires_at: expires.toISOString() });
    },
  });

  function appOf(jwt = "") {
    const [header, payload = "", signature = ""] = jwt.split(".");
    const { iss, iat, exp } = JSON.parse(Buffer.from(payload, "base64url").toString() || "{}");
    const app = apps.get(String(iss));
    const time = now().getTime() / 1000;
    const isSigned =
      app && verify("sha256", Buffer.from(`${header}.${payload}`), app.publicKey, Buffer.from(signature, "base64url"));
    if (isSigned && iat <= time && time < exp && exp <= time + 600) return app;
    throw refuse(401, "A JSON web token could not be decoded");
  }

  function repoOf({ method, url }, { owner, repo: name }, caller) {
    const repo = world.find(`${owner}/${name}`, caller);
    if (!repo) throw refuse(404, "Not Found");
    if (repo.location.toLowerCase() !== `${owner}/${name}`.toLowerCase()) {
      const location = server.url + url.replace(`${owner}/${name}`, repo.location);
      throw reply(method === "GET" ? 301 : 307, { message: "Moved Permanently" }, { location });
    }
    if (method !== "GET" && (caller.readOnly || repo.readOnly))
      throw refuse(403, "Resource not accessible by integration");
    if (method !== "GET" && repo.archived) throw refuse(403, "Repository was archived so is read-only.");
    return repo;
  }

  async function handle(request) {
    for (const [token, { expires }] of world.tokens) if (expires <= now()) world.tokens.delete(token);
    if (request.git) {
      const hook = (caller) => (caller.workflows === false ? WORKFLOW_GUARD : undefined);
      return world.serveGit(request, { hook, refusal: "Write access to repository not granted." });
    }
    if (!request.headers["user-agent"]) throw refuse(403, "Please make sure your request has a User-Agent header");
    const token = request.headers.authorization?.split(" ")[1];
    const json = request.text ? JSON.parse(request.text) : undefined;
    const found = route(request.method, request.path.replace(/^\/api\/v3/, ""));
    const app = found?.route.includes("installation") ? appOf(token) : undefined;
    const caller = world.tokens.get(token);
    if (!app && !caller) throw refuse(401, "Bad credentials");
    if (request.path === "/api/graphql") return answerGraphQL(setting, caller, json);
    if (!found || !request.path.startsWith("/api/v3/")) throw refuse(404, "Not Found");
    const repo = app ? undefined : repoOf(request, found.params, caller);
    const answer = await caught(() => found.handler({ request, json, params: found.params, caller, app, repo }));
    departures.push(...check(found.route, { query: request.query, json }, answer));
    return answer;
  }

  return {
    provider: "github",
    ...world.forge(server, server.url, "ghp_"),
    departures,
    /** The commits that it signed. */
    verified: world.verified,
    /** A token like a workflow's own. With `pullRequests: false` it may not open any. */
    jobToken: (rights) => world.addToken({ login: "github-actions[bot]", workflows: false, ...rights }, "ghs_"),
    /** An App that these accounts have installed. */
    createApp(owners = ["acme"], permissions = { contents: "write", pull_requests: "write" }) {
      const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
      const id = String(world.nextId());
      apps.set(id, { owners, permissions, publicKey });
      return { id, key: privateKey.export({ type: "pkcs1", format: "pem" }) };
    },
  };
}
