import { ReconcileError } from "../../core/errors.js";
import type { GitResult } from "./process.js";

export interface Remote {
  url: string;
  /** Asked at each use, since an App's token expires. Without one, git uses the user's own credentials. */
  login?(): Promise<{ user: string; token: string } | undefined>;
}

/** Git config that names the remote `origin` and sends its token to that URL alone. */
export async function remoteConfig(remote: Remote): Promise<Array<[string, string]>> {
  const config: Array<[string, string]> = [
    ["remote.origin.url", remote.url],
    ["protocol.ext.allow", "never"],
  ];
  const login = await remote.login?.();
  if (!login) return config;
  const header = `http.${remote.url}.extraheader`;
  const basic = Buffer.from(`${login.user}:${login.token}`).toString("base64");
  // The empty value clears inherited headers. Git would otherwise follow a redirect with the token attached.
  return [...config, [header, ""], [header, `Authorization: Basic ${basic}`], ["http.followRedirects", "false"]];
}

export function remoteError(action: string, remote: Remote, { stdout, stderr }: GitResult): ReconcileError {
  const lines = `${stderr}\n${stdout}`.split("\n").filter((line) => /^(fatal|error|remote): *\S|^!/.test(line));
  const cause = (lines[0] ?? stderr).replace(/^(fatal|error|remote): */, "").trim();
  const denied = /authentication failed|could not read username|permission denied|error: 40[13]/i.test(stderr);
  return new ReconcileError(denied ? "denied" : "unreachable", {
    message: `Could not ${action} ${remote.url}: ${cause.replace(/\.?$/, ".")}`,
    hint: denied ? "Check that the token has access to it." : "Check the address, and that the repo exists.",
  });
}
