import { spawn } from "node:child_process";

/** What `git http-backend` answers to one request for `path` below `root`. */
export async function askGitBackend({ root, path, method, query, headers, bytes }, baseEnv) {
  const env = {
    ...baseEnv,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: headers["git-protocol"] ?? "",
    PATH_INFO: path,
    REQUEST_METHOD: method,
    QUERY_STRING: String(query),
    CONTENT_TYPE: headers["content-type"] ?? "",
    HTTP_CONTENT_ENCODING: headers["content-encoding"] ?? "",
  };
  const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  backend.stdin.on("error", () => {}).end(bytes);
  const output = Buffer.concat(await backend.stdout.toArray());
  const end = output.indexOf("\r\n\r\n");
  const rows = output.toString("latin1", 0, end).split("\r\n");
  const { Status = "200", ...sent } = Object.fromEntries(rows.map((row) => row.split(": ")));
  return { status: Number.parseInt(Status, 10), headers: sent, body: output.subarray(end + 4) };
}
