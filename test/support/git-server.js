import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { askGitBackend } from "./git-backend.js";

/**
 * Serves a folder of bare repos over HTTP until the test ends, and keeps each request's path and login.
 * `intercept` may answer a request itself, by returning true.
 */
export async function serveGit(directory, { login, intercept } = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    const { authorization } = request.headers;
    const given = authorization && Buffer.from(authorization.split(" ")[1], "base64").toString();
    requests.push({ url: request.url, login: given });
    if (intercept?.(request, response)) return;
    if (login && given !== login) response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
    else answer(directory, request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

async function answer(directory, request, response) {
  const [path, query = ""] = request.url.split("?");
  const { method, headers } = request;
  // A git that a test kills breaks its request off.
  const bytes = Buffer.concat(await request.toArray().catch(() => []));
  const answered = await askGitBackend({ root: directory, path, method, query, headers, bytes }, process.env);
  response.writeHead(answered.status, answered.headers).end(answered.body);
}
