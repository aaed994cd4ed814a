// What the commands work on: a policy repo with a change under review, its satellites, and an edited app.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readFiles, writeFiles } from "../test/support/files.js";
import { policyConfig } from "../test/support/policy.js";
import { cli, git, newDirectory } from "./measure.js";
import { LocalForge } from "./repos.js";
import { editsTo, indexes, layeredTemplate } from "./workload.js";

/** Presets that each add one rule to the section `rules`, and that section. */
export function presetsOf(count) {
  const rule = (index) =>
    `# Rule ${index}\nrules:\n  rule${index}:\n    level: error\n    paths: ["src/**", "test/**"]\n    help: See {org.handle}.\n`;
  const files = Object.fromEntries(indexes(count).map((index) => [`preset/rule${index}.yml`, rule(index)]));
  return { files, sections: { rules: { presets: Object.keys(files) } } };
}

/** With `isGoverned`, the satellites have merged the template as it was before the change. */
export async function createProject({ files, presets, satellites }, { stack, isGoverned } = {}) {
  const forge = new LocalForge();
  const { url } = forge;
  const createRepo = (name, contents) => forge.create(name, (clone) => writeFiles(clone, contents));

  const names = indexes(satellites).map((index) => `service${index}`);
  for (const name of names) await createRepo(name, { "README.md": `# ${name}\n` });
  await createRepo("shared", { ".editorconfig": "root = true\n" });
  const repos = Object.fromEntries(names.map((name) => [name, { at: `acme/${name}`, values: { name } }]));
  const rules = presetsOf(presets);
  const policy = await createRepo("policy", {
    ".stagefreight.yml": policyConfig({ provider: "git", url }, { template: "leaf", repos, ...stack }, rules.sections),
    "pinned/treelay.yml": `parents:\n  - ../leaf\n  - git+${url}/acme/shared.git#main\n`,
    ...rules.files,
    ...layeredTemplate(files, 1),
  });
  const bares = names.map((name) => forge.bare(name));
  const withdrawProposals = () => {
    for (const bare of bares) {
      const heads = join(bare, "refs/heads");
      for (const name of readdirSync(heads)) if (name !== "main") rmSync(join(heads, name), { recursive: true });
    }
  };
  if (isGoverned) {
    await cli(["governance", "reconcile"], { cwd: policy });
    for (const bare of bares) await git(bare, "branch", "-M", "stagefreight-reconcile", "main");
  }
  await cli(["lock", "pinned"], { cwd: policy });
  writeFiles(policy, layeredTemplate(files, 2));
  // Files of one commit travel together, so each area of a governed fleet gets its own.
  for (const area of isGoverned ? indexes(7) : []) {
    await git(policy, "add", `*/area${area}/*`);
    await git(policy, "commit", "-q", "--allow-empty", "-m", `Change area ${area}`);
  }
  await forge.push(policy);

  const home = writeFiles(newDirectory(), layeredTemplate(files, 1));
  await cli(["compile", "leaf", "app", "--set", "name=api"], { cwd: home });
  const edits = editsTo(readFiles(join(home, "app")), files);
  writeFiles(join(home, "app"), edits);
  return { url, policy, withdrawProposals, home, edited: Object.keys(edits) };
}
