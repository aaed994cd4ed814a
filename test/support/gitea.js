import { randomBytes } from "node:crypto";
import { expect } from "vitest";
import { Clone } from "./git.js";

/** A fresh private org on a real Gitea. */
export async function giteaForge({ url, token } = JSON.parse(process.env.TEST_GITEA)) {
  async function api(method, path, body) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `token ${token}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  const org = `acme${randomBytes(3).toString("hex")}`;
  await api("POST", "/orgs", { username: org, visibility: "private" });
  return {
    provider: "gitea",
    url,
    token,
    org,
    api,
    async createRepo(location, files = { "README.md": "# Hello\n" }, branch = "main") {
      await api("POST", `/orgs/${org}/repos`, { name: location.split("/")[1], private: true, default_branch: branch });
      const clone = await Clone.seed(`${url.replace("//", `//bot:${token}@`)}/${location}.git`, files, branch);
      // Gitea takes note of a first push a moment after it.
      await expect.poll(async () => (await api("GET", `/repos/${location}`)).empty, { timeout: 30_000 }).toBe(false);
      return clone;
    },
  };
}
