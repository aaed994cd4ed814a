// A runner hands a job the certificates of its GitLab: https://docs.gitlab.com/runner/configuration/tls-self-signed/
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createServer } from "node:tls";
import { expect, it, onTestFinished } from "vitest";
import { parseAllDocuments } from "yaml";
import { gitlabEnvironment, release } from "../support/ci.js";
import { ciFleet } from "../support/ci-fleet.js";
import { gitlabForge } from "../support/doubles/gitlab.js";
import { directoryWith, readFiles } from "../support/files.js";
import { run } from "../support/run.js";

/** The server at `url` behind TLS, with a certificate that no machine trusts. */
async function behindTls(url) {
  const cwd = directoryWith();
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=127.0.0.1";
  await run("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], { cwd });
  const server = createServer(readFiles(cwd), (socket) => {
    const plain = connect(new URL(url).port, "127.0.0.1");
    socket.on("error", () => plain.destroy());
    socket.pipe(plain.on("error", () => socket.destroy())).pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `https://127.0.0.1:${server.address().port}`, certificate: join(cwd, "cert") };
}

it("a component trusts the certificate that the runner gives, for the bundle, for git and for the API", async () => {
  const forge = await gitlabForge();
  onTestFinished(forge.stop);
  const { url, certificate } = await behindTls(forge.url);
  await forge.createRepo("stagefreight/reconcile", readFiles(release()));
  const { job } = await ciFleet({ forge: { ...forge, url } });
  const [, jobs] = parseAllDocuments(readFileSync("templates/reconcile.yml", "utf8"));
  const [{ script }] = Object.values(jobs.toJS());
  const variables = {
    ...gitlabEnvironment(job),
    CI_JOB_TOKEN: forge.jobToken(),
    STAGEFREIGHT_REVISION: "main",
    STAGEFREIGHT_INPUT_JOB_NAME: "reconcile",
    STAGEFREIGHT_INPUT_TOKEN: forge.token,
  };
  const runJob = (env) => run("sh", ["-ec", script.join("\n")], { cwd: job.workspace, env: { ...variables, ...env } });

  expect(await runJob()).toMatchObject({ code: 1, stderr: expect.stringContaining("certificate") });
  const { code, stdout, stderr } = await runJob({ CI_SERVER_TLS_CA_FILE: certificate });
  expect(code, stdout + stderr).toBe(0);
  expect(await forge.pullRequests("acme/api")).toHaveLength(1);
});
