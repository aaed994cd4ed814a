import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { directoryWith, writeFiles } from "./files.js";
import { git } from "./git.js";
import { cli } from "./run.js";

function blocksOf(page) {
  const blocks = readFileSync(`docs/${page}.md`, "utf8").matchAll(/^```(\w*)(.*)\n([\s\S]*?)^```$/gm);
  return [...blocks].map(([, language, info, text]) => ({
    ...Object.fromEntries([...info.matchAll(/(\w+)=(\S+)/g)].map(([, key, value]) => [key, value])),
    language,
    text,
  }));
}

function patched(text, diff) {
  const without = (sign) => diff.replace(new RegExp(`^\\${sign}.*\\n`, "gm"), "").replace(/^./gm, "");
  expect(text).toContain(without("+"));
  return text.replace(without("+"), () => without("-"));
}

async function runConsole({ text, exit = 0 }, cwd) {
  for (const step of text.split(/^\$ /m).slice(1)) {
    const [line, ...output] = step.split("\n");
    for (const command of line.split(" && ")) {
      const [program, ...args] = command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
      if (program === "git") await git(cwd, ...args);
      else {
        expect(program).toBe("stagefreight");
        const { code, stdout, stderr } = await cli(args, { cwd });
        expect(code, `${command}\n${stdout}${stderr}`).toBe(Number(exit));
        for (const lines of output.join("\n").split("…\n")) expect(stdout).toContain(lines.trimEnd());
      }
    }
  }
}

/**
 * Does what a page shows, block by block, and gives the directory. A block's first line says what to do:
 *
 * - `console`: run the commands, `in=` a directory, and expect their output and `exit=` status. `…` skips lines.
 * - `file=`: write that file, or patch it if the block is a `diff`.
 * - `result=`, `part=`: expect that file to be, or to hold, this text.
 * - `merged=`: first merge the pull requests of those repos.
 */
export async function followGuide(page, { cwd = directoryWith(), merge, onWrite } = {}) {
  const read = (path) => readFileSync(join(cwd, path), "utf8");
  const blocks = blocksOf(page);
  const hasOutput = ({ language, text }) => language === "console" && /^[^$\n]/m.test(text);
  expect(blocks.some((block) => block.result || block.part || hasOutput(block))).toBe(true);
  for (const block of blocks) {
    const { language, text, file, result, part, merged } = block;
    for (const repo of merged?.split(",") ?? []) await merge(repo);
    if (language === "console") await runConsole(block, join(cwd, block.in ?? "."));
    if (result) expect(read(result)).toBe(text);
    if (part) expect(read(part)).toContain(text.trimEnd());
    if (file) {
      writeFiles(cwd, { [file]: language === "diff" ? patched(read(file), text) : text });
      await onWrite?.(file);
    }
  }
  return cwd;
}
