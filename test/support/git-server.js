import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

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
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: directory,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: request.headers["git-protocol"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    CONTENT_TYPE: request.headers["content-type"],
    REQUEST_METHOD: request.method,
    PATH_INFO: path,
    QUERY_STRING: query,
  };
  const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  request.pipe(backend.stdin.on("error", () => {}));
  const output = Buffer.concat(await backend.stdout.toArray());
  const end = output.indexOf("\r\n\r\n");
  const rows = output.toString("latin1", 0, end).split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(rows.map((row) => row.split(": ")));
  response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
}
