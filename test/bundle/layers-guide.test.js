import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { directoryWith, readFiles } from "../support/files.js";
import { cli } from "../support/run.js";

it("does what the layer author's guide says", async () => {
  const guide = readFileSync("docs/layers.md", "utf8");
  const blocks = (info) => [...guide.matchAll(new RegExp(`^\`\`\`${info}\\n(.*?)^\`\`\``, "gms"))];
  const filesOf = (kind) => Object.fromEntries(blocks(`\\w+ ${kind}=(\\S+)`).map(([, path, text]) => [path, text]));
  const { "service/package.json.treelay": sidecar, ...files } = filesOf("file");
  const cwd = directoryWith(files);

  const commands = blocks("console").flatMap(([, text]) => text.split(/^\$ stagefreight /m).slice(1));
  expect(commands).toHaveLength(5);
  for (const command of commands) {
    const [line, ...output] = command.split("\n");
    const { code, stdout } = await cli(line.split(" "), { cwd });
    expect(code, line).toBe(0);
    expect(stdout).toContain(output.join("\n"));
  }
  expect(readFiles(cwd)).toMatchObject(filesOf("result"));

  const other = directoryWith({ ...files, "service/package.json.treelay": sidecar });
  await cli(["compile", "service", "web", "--set", "name=web"], { cwd: other });
  expect(JSON.parse(readFiles(other)["web/package.json"]).scripts).toEqual({ image: "docker build ." });
});
