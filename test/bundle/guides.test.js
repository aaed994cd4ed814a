import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, it } from "vitest";
import { repos } from "../../examples/repos.js";
import { directoryWith, writeFiles } from "../support/files.js";
import { Clone, git } from "../support/git.js";
import { followGuide } from "../support/guide.js";

// The clones lie side by side, as the guides name them: `policy`, `../api` and so on.
const [root, afterFirstGuide] = [directoryWith(), directoryWith()];
const clone = (name) => Object.assign(new Clone(), { directory: join(root, name), branch: "main" });

async function create(name) {
  const bare = join(root, `forge/acme/${name}.git`);
  await git(root, "init", "--bare", "-b", "main", bare);
  await git(root, "init", "-b", "main", name);
  await clone(name).git("remote", "add", "origin", pathToFileURL(bare).href);
}

async function publish(name) {
  if (!existsSync(join(root, name, ".git"))) await create(name);
  await clone(name).git("add", "-A");
  await clone(name).git("commit", "-m", "Edit");
  await clone(name).git("push", "origin", "main");
}

const follow = (page) =>
  followGuide(`guides/${page}`, {
    cwd: join(root, "policy"),
    merge: (name) => clone(name).squash(),
    onWrite: (file) => file.startsWith("../") && publish(file.split("/")[1]),
  });

beforeAll(async () => {
  for (const name of ["api", "web", "worker"]) {
    writeFiles(join(root, name), repos[name]);
    await publish(name);
  }
  await create("policy");
  await follow("existing-repos");
  cpSync(root, afterFirstGuide, { recursive: true });
});

// Those for other tools start from that tool's files.
const later = readdirSync("docs/guides").filter((name) => !/^(existing-repos|from-)/.test(name));

it.each(later)("does what %s says, after the first guide", async (name) => {
  rmSync(root, { recursive: true });
  cpSync(afterFirstGuide, root, { recursive: true });
  await follow(name.replace(".md", ""));
});
