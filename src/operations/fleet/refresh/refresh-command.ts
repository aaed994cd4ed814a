import { chmodSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { runCommand } from "../../../adapters/commands/run.js";
import { writingTo } from "../../../adapters/disk/errors.js";
import { scratchDirectory } from "../../../adapters/disk/scratch.js";
import { diskTree } from "../../../adapters/disk/tree.js";
import { MAX_FILE_MEGABYTES } from "../../../core/data/limits.js";
import type { RefreshRule } from "../../../core/fleet/catalog/refresh-rules.js";
import type { CommandResult, Files } from "../../../core/fleet/refresh/refresh.js";
import { redact } from "../../../core/redact.js";
import { entryOf, isRegularFile, walk } from "../../../core/tree.js";
import { type PassedOn, passedOn, type Surroundings } from "./refresh-environment.js";

const DEFAULT_SECONDS = 300;
const MAX_FILES = 10_000;
const LIMITS = `A refresh takes and gives at most ${MAX_FILES} files, of ${MAX_FILE_MEGABYTES} MB together.`;

const failed = (reason: string, output: string): CommandResult => ({ kind: "failed", reason, output });

function isTooMuch(files: Files): boolean {
  if (files.size > MAX_FILES) return true;
  const bytes = [...files.values()].reduce((sum, entry) => sum + (entry.size ?? entry.bytes.length), 0);
  return bytes > MAX_FILE_MEGABYTES * 2 ** 20;
}

/** Runs a rule's command on `files` in a scratch directory, and returns the files that it leaves there. */
export async function runRule(rule: RefreshRule, files: Files, surroundings: Surroundings): Promise<CommandResult> {
  const { context } = surroundings;
  const passed = passedOn(rule.settings.env ?? [], surroundings);
  if (passed.refused !== undefined) {
    const hint = 'Take it out of "env", and give the command a token of its own.';
    return failed("did not start", `${passed.refused} holds a token of this run. ${hint}`);
  }
  if (isTooMuch(files)) return failed("did not start", LIMITS);
  for (const value of passed.masked) context.mask(value);

  const scratch = scratchDirectory();
  const cwd = join(scratch.path, "work");
  const home = join(scratch.path, "home");
  const temporary = join(scratch.path, "tmp");
  try {
    writingTo(scratch.path, () => {
      for (const directory of [cwd, home, temporary]) mkdirSync(directory);
      for (const [path, { bytes }] of files) {
        mkdirSync(dirname(join(cwd, path)), { recursive: true });
        writeFileSync(join(cwd, path), bytes, { flag: "wx" });
      }
    });
    // A relative directory on the PATH would find a program among the repo's files.
    const PATH = (context.env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter);
    const ofWindows = { USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TEMP: temporary, TMP: temporary };
    const env = { ...passed.env, PATH, HOME: home, TMPDIR: temporary, ...(process.platform === "win32" && ofWindows) };
    const seconds = rule.settings.timeout ?? DEFAULT_SECONDS;
    const { failure, output } = await runCommand(rule.settings.run, { cwd, env, seconds });
    if (failure === undefined) return collect(rule, cwd, files, passed);
    return failed(failure, redact(stripVTControlCharacters(output), passed.masked).replaceAll(scratch.path, ""));
  } finally {
    const hint = "Have the command write its files as the job's user.";
    await scratch
      .remove()
      .catch(() => {
        makeWritable(scratch.path);
        return scratch.remove();
      })
      .catch(() => context.warn({ message: `${scratch.path} could not be removed.`, hint }));
  }
}

function collect(rule: RefreshRule, directory: string, inputs: Files, { secrets }: PassedOn): CommandResult {
  const found = new Map([...walk(diskTree(directory))].filter(([path]) => rule.covers(path)));
  if (isTooMuch(found)) return failed("gave too much", LIMITS);
  const files = new Map();
  for (const [path, entry] of found) {
    if (!isRegularFile(entry)) return failed("gave a symlink", `${path} is not a regular file.`);
    const before = inputs.get(path);
    const leaked = secrets.find(({ value }) => entry.bytes.includes(value) && !before?.bytes.includes(value));
    if (leaked) return failed("wrote a secret to a file", `${path} would hold the secret of ${leaked.name}.`);
    files.set(path, entryOf(entry.bytes, before?.mode));
  }
  return { kind: "done", files };
}

/** Go makes the directories of its module cache read-only. */
function makeWritable(directory: string): void {
  chmodSync(directory, 0o700);
  for (const child of readdirSync(directory, { withFileTypes: true })) {
    if (child.isDirectory()) makeWritable(join(directory, child.name));
  }
}
