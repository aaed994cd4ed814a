// Starts one real Gitea on loopback for a whole test run.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tool } from "./tools.js";

/** Below the range that systems hand out, so that no other socket gets it in the seconds before Gitea listens. */
async function freePort(port = 20_000 + (process.pid % 10_000)) {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    if (error.code !== "EADDRINUSE") throw error;
    return freePort(port + 1);
  }
  await once(server.close(), "close");
  return port;
}

async function addUser(url, token, username) {
  const user = { username, email: `${username}@example.com`, password: `${username}-password` };
  const response = await fetch(`${url}/api/v1/admin/users`, {
    method: "POST",
    headers: { authorization: `token ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ ...user, must_change_password: false }),
  });
  if (!response.ok) throw new Error(`Could not add ${username}: ${await response.text()}`);
}

export async function startGitea() {
  const home = mkdtempSync(join(tmpdir(), "stagefreight-gitea-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  writeFileSync(
    join(home, "app.ini"),
    `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
; A push answers only when Gitea has taken note of it. Else a repo could still count as empty, and a branch's
; deletion could close the next pull request. Conflict checks and auto-merges keep their queues.
[queue.push_update]
TYPE = immediate
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Error
`,
  );
  // Gitea refuses to run as root, and `nobody` may be unable to reach the installed copy.
  const binary = join(home, "gitea");
  copyFileSync(tool("gitea"), binary);
  chmodSync(home, 0o777);
  chmodSync(join(home, "app.ini"), 0o666);
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  const options = { ...user, cwd: home, env: { PATH: process.env.PATH, HOME: home, GITEA_WORK_DIR: home } };
  const config = ["--config", join(home, "app.ini")];
  const gitea = (...args) => execFileSync(binary, [...config, ...args], { ...options, encoding: "utf8" });

  gitea("migrate");
  const account = ["--username", "bot", "--password", "bot-password", "--email", "bot@example.com"];
  gitea("admin", "user", "create", "--admin", "--must-change-password=false", ...account);
  const token = gitea("admin", "user", "generate-access-token", "--username", "bot", "--scopes", "all", "--raw").trim();
  const server = spawn(binary, [...config, "web"], { ...options, stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += chunk));
  const exited = once(server, "exit");
  const stop = async () => {
    server.kill("SIGKILL");
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };

  for (let tries = 0; tries < 1200 && server.exitCode === null; tries++) {
    if ((await fetch(`${url}/api/healthz`).catch(() => undefined))?.ok) {
      for (const name of ["alice", "bob"]) await addUser(url, token, name);
      return { url, token, stop };
    }
    await sleep(100);
  }
  await stop();
  throw new Error(`Gitea did not start.\n${log}`);
}

export default async function setup() {
  const { url, token, stop } = await startGitea();
  process.env.TEST_GITEA = JSON.stringify({ url, token });
  return stop;
}
