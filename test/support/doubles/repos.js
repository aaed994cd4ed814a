// The git side of a double. All its repos share one folder of loose objects, which it reads and writes with no
// process, so that a thousand repos cost little.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { writeFiles } from "../files.js";
import { askGitBackend } from "../git-backend.js";

const CONFIG = `[core]
bare = true
[http]
receivepack = true
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
[receive]
unpackLimit = 10000000
autogc = false
`;
const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };

export class Objects {
  root = mkdtempSync(join(process.env.TEST_SCRATCH ?? tmpdir(), "forge-"));
  #cache = new Map();

  constructor() {
    mkdirSync(join(this.root, "objects"));
  }

  #file(id) {
    return `objects/${id.slice(0, 2)}/${id.slice(2)}`;
  }

  has(id) {
    return existsSync(join(this.root, this.#file(id)));
  }

  read(id) {
    if (!this.#cache.has(id)) {
      const whole = inflateSync(readFileSync(join(this.root, this.#file(id))));
      this.#cache.set(id, whole.subarray(whole.indexOf(0) + 1));
    }
    return this.#cache.get(id);
  }

  write(type, content) {
    const bytes = Buffer.from(content);
    const whole = Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]);
    const id = createHash("sha1").update(whole).digest("hex");
    if (!this.#cache.has(id) && !this.has(id)) writeFiles(this.root, { [this.#file(id)]: deflateSync(whole) });
    this.#cache.set(id, bytes);
    return id;
  }

  writeTree(files) {
    const names = new Set(Object.keys(files).map((path) => /^[^/]+\/?/.exec(path)[0]));
    const entries = [...names].sort().map((name) => {
      if (!name.endsWith("/")) return [`100644 ${name}`, this.write("blob", files[name])];
      const inner = Object.entries(files).filter(([path]) => path.startsWith(name));
      const below = Object.fromEntries(inner.map(([path, content]) => [path.slice(name.length), content]));
      return [`40000 ${name.slice(0, -1)}`, this.writeTree(below)];
    });
    const parts = entries.flatMap(([head, id]) => [Buffer.from(`${head}\0`), Buffer.from(id, "hex")]);
    return this.write("tree", Buffer.concat(parts));
  }

  writeCommit({ tree, parents = [], message, who = "Forge <forge@example.com>" }) {
    const stamp = `${who} ${Math.floor(Date.now() / 1000)} +0000`;
    const head = [`tree ${tree}`, ...parents.map((id) => `parent ${id}`), `author ${stamp}`, `committer ${stamp}`];
    return this.write("commit", `${head.join("\n")}\n\n${message}`);
  }

  header(commit, name) {
    return new RegExp(`^${name} (\\w+)$`, "m").exec(this.read(commit).toString())?.[1];
  }

  /** `{ mode, id }` of what stands at a path of a commit. */
  lookup(commit, path) {
    let found = { mode: "40000", id: this.header(commit, "tree") };
    for (const name of path.split("/"))
      found = found?.mode === "40000" ? this.#entries(found.id).find((each) => each.name === name) : undefined;
    return found;
  }

  /** `{ name, mode, id }` of all that a directory of a commit holds, or nothing if it is none. */
  list(commit, path) {
    const found = path === "" ? { mode: "40000", id: this.header(commit, "tree") } : this.lookup(commit, path);
    return found?.mode === "40000" ? this.#entries(found.id) : undefined;
  }

  #entries(tree) {
    const entries = [];
    const bytes = this.read(tree);
    for (let at = 0, end; at < bytes.length; at = end + 21) {
      end = bytes.indexOf(0, at);
      const [, mode, name] = /^(\d+) (.*)$/s.exec(bytes.toString("utf8", at, end));
      entries.push({ name, mode, id: bytes.toString("hex", end + 1, end + 21) });
    }
    return entries;
  }
}

/** A bare repo. */
export class BareRepo {
  constructor(objects, name, defaultBranch) {
    this.objects = objects;
    this.defaultBranch = defaultBranch;
    this.directory = writeFiles(join(objects.root, name), {
      HEAD: `ref: refs/heads/${defaultBranch}\n`,
      config: CONFIG,
    });
    mkdirSync(join(this.directory, "refs/heads"), { recursive: true });
    symlinkSync(join(objects.root, "objects"), join(this.directory, "objects"), "junction");
  }

  tip(branch = this.defaultBranch) {
    const file = join(this.directory, "refs/heads", branch);
    return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
  }

  setTip(branch, commit) {
    if (commit) writeFiles(this.directory, { [`refs/heads/${branch}`]: `${commit}\n` });
    else rmSync(join(this.directory, "refs/heads", branch));
  }

  /** The tree that merging a branch would give, or `undefined` for a conflict. */
  mergedTree(base, branch) {
    const [ours, theirs] = [this.tip(base), this.tip(branch)];
    if (this.objects.header(theirs, "parent") === ours) return this.objects.header(theirs, "tree");
    const args = ["--git-dir", this.directory, "merge-tree", "--write-tree", ours, theirs];
    const { status, stdout, stderr } = spawnSync("git", args, { env: GIT_ENV, encoding: "utf8" });
    if (status > 1) throw new Error(stderr);
    return status === 0 ? stdout.trim() : undefined;
  }

  /** Answers one of git's requests. `hook` is a pre-receive script. */
  serve(request, service, hook) {
    if (service === "git-receive-pack") {
      rmSync(join(this.directory, "hooks"), { recursive: true, force: true });
      if (hook) mkdirSync(join(this.directory, "hooks"));
      if (hook) writeFileSync(join(this.directory, "hooks/pre-receive"), hook, { mode: 0o755 });
    }
    return askGitBackend({ ...request, root: this.directory, path: `/${service}` }, GIT_ENV);
  }
}
