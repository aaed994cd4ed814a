import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { directoryWith, readFiles } from "./files.js";
import { cli } from "./run.js";

/** Writes a page's `file=` blocks, runs its commands, and checks their output and its `result=` blocks. Gives the directory. */
export async function followGuide(page) {
  const guide = readFileSync(`docs/${page}.md`, "utf8");
  const blocks = (info) => [...guide.matchAll(new RegExp(`^\`\`\`${info}\\n(.*?)^\`\`\``, "gms"))];
  const filesOf = (kind) => Object.fromEntries(blocks(`\\w+ ${kind}=(\\S+)`).map(([, path, text]) => [path, text]));
  const cwd = directoryWith(filesOf("file"));
  for (const command of blocks("console").flatMap(([, text]) => text.split(/^\$ stagefreight /m).slice(1))) {
    const [line, ...output] = command.split("\n");
    const { code, stdout, stderr } = await cli(line.split(" "), { cwd });
    expect(code, stderr).toBe(0);
    expect(stdout).toContain(output.join("\n"));
  }
  expect(filesOf("result")).not.toEqual({});
  expect(readFiles(cwd)).toMatchObject(filesOf("result"));
  return cwd;
}
