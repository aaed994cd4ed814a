// A layer's own .gitignore is meant for the satellites, but git also obeys it in the layer's repo.
import { expect, it } from "vitest";
import { ciFleet } from "../support/ci-fleet.js";
import { writeFiles } from "../support/files.js";
import { cli } from "../support/run.js";

async function policyWithIgnoredFiles(folder) {
  const files = {
    [`${folder}template/.gitignore`]: ".env*\n.vscode/\nnode_modules\n*.log\n",
    [`${folder}template/treelay.yml`]: 'ignore: ["*.log"]\n',
    [`${folder}child/treelay.yml`]: "parents: [../template]\n",
    ".gitignore": "notes.txt\n",
  };
  const { policy } = await ciFleet({ files, folder });
  const cwd = `${policy.directory}/${folder}`;
  const ignored = [".env.example", ".vscode/tasks.json", "node_modules/a/index.js", "debug.log"];
  writeFiles(cwd, { "notes.txt": "", ...Object.fromEntries(ignored.map((path) => [`template/${path}`, ""])) });
  return { policy, cwd };
}

const named = (text) => [...text.matchAll(/template\/(\S+): Git ignores/g)].map(([, path]) => path);

it.each([
  ["governance reconcile --dry-run", ""],
  ["governance reconcile --dry-run", "policy/"],
  ["validate", "policy/"],
  ["validate template", ""],
  ["validate child", "policy/"],
])("%s names the layer files that git ignores, in ./%s", async (line, folder) => {
  const { policy, cwd } = await policyWithIgnoredFiles(folder);
  const run = () => cli(line.split(" "), { cwd }).then(({ code, stdout, stderr }) => [code, stdout + stderr]);
  const [code, text] = await run();
  expect([code, named(text.replace(/^(warning: )(\.env|\.vs)/gm, "$1template/$2"))]).toEqual([
    0,
    [".env.example", ".vscode"],
  ]);

  await policy.git("add", "-f", `${folder}template/.env.example`, `${folder}template/.vscode`);
  expect((await run())[1]).not.toContain("Git ignores");
});
