// The git side of a double. All its repos share one folder of loose objects, which it reads and writes with no
// process, so that a thousand repos cost little.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { deflateSync, gunzipSync, inflateSync } from "node:zlib";
import { writeFiles } from "../files.js";
import { packet } from "./push-rules.js";
import { reply } from "./server.js";

const CONFIG = `[core]
bare = true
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
  /** What git has answered when asked for a repo's refs. */
  listings = new Map();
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

  /**
   * Answers one of git's requests, as forges do: with git's own service, and no `http-backend` in between. `hook` is a
   * pre-receive script. https://git-scm.com/docs/http-protocol
   */
  async serve({ query, headers, bytes }, path, hook) {
    const service = path === "info/refs" ? query.get("service") : path;
    const call = { service, protocol: headers["git-protocol"] ?? "", flags: [] };
    const answer = (kind, body) => reply(200, body, { "content-type": `application/x-${service}-${kind}` });
    if (path === "info/refs") {
      const isVersion2 = service === "git-upload-pack" && call.protocol.includes("version=2");
      const head = Buffer.from(isVersion2 ? "" : `${packet(`# service=${service}\n`)}0000`);
      return answer("advertisement", Buffer.concat([head, await this.#list({ ...call, flags: ["--advertise-refs"] })]));
    }
    const input = headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes;
    if (service === "git-receive-pack") this.#setHook(hook);
    const isListing = input.toString("latin1", 4, 19) === "command=ls-refs";
    return answer("result", await (isListing ? this.#list({ ...call, input }) : this.#run({ ...call, input })));
  }

  #run({ service, protocol, flags, input }) {
    const args = [service.replace("git-", ""), "--stateless-rpc", ...flags, this.directory];
    const child = spawn("git", args, {
      env: { ...GIT_ENV, GIT_PROTOCOL: protocol },
      stdio: ["pipe", "pipe", "ignore"],
    });
    child.stdin.on("error", () => {}).end(input);
    return buffer(child.stdout);
  }

  /** As `#run`, for a call that only lists refs. Git answers once for all repos that differ only in their branches' ids. */
  async #list(call) {
    const refs = this.#refsAndConfig();
    const ids = [...refs.matchAll(/^refs\/heads\/.* (\w{40})$/gm)].map(([, id]) => id);
    const withoutIds = (text) =>
      text.replace(/[\da-f]{40}\b/g, (id) => (ids.includes(id) ? `<ref ${ids.indexOf(id)}>` : id));
    const key = JSON.stringify([call, withoutIds(refs)]);
    const known = this.objects.listings.get(key);
    if (known) return Buffer.from(known.replace(/<ref (\d+)>/g, (_, index) => ids[index]));
    const answer = await this.#run(call);
    // A push may have ended meanwhile.
    if (refs === this.#refsAndConfig()) this.objects.listings.set(key, withoutIds(answer.toString()));
    return answer;
  }

  #refsAndConfig() {
    const refs = readdirSync(join(this.directory, "refs"), { recursive: true }).map((name) => `refs/${name}`);
    return ["HEAD", "config", "packed-refs", ...refs]
      .map((path) => `${path} ${textOrNothing(join(this.directory, path))}`)
      .join("\n");
  }

  #setHook(hook) {
    rmSync(join(this.directory, "hooks"), { recursive: true, force: true });
    if (hook) mkdirSync(join(this.directory, "hooks"));
    if (hook) writeFileSync(join(this.directory, "hooks/pre-receive"), hook, { mode: 0o755 });
  }
}

function textOrNothing(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
