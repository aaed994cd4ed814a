// What people and a forge do to a bare repo, with git's own merge and no checkout.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";

export function git(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync("git", args, { cwd, encoding: "utf8" });
  if (status > 1) throw new Error(stderr);
  return status === 0 ? stdout.trim() : undefined;
}

export class Repo {
  #commits = 0;

  /** `record` is the forge double's. */
  constructor(record) {
    this.record = record;
    this.bare = record.git;
    this.objects = record.git.objects;
  }

  tip(branch = "main") {
    return this.bare.tip(branch);
  }

  refs() {
    const names = readdirSync(join(this.bare.directory, "refs/heads"));
    return Object.fromEntries(names.map((name) => [name, this.tip(name)]));
  }

  /** Forgets every pull request and every branch, and starts again at `commit`. */
  reset(commit) {
    for (const name of Object.keys(this.refs())) this.bare.setTip(name, undefined);
    this.bare.setTip("main", commit);
    this.record.pulls.length = 0;
    this.record.comments.length = 0;
  }

  treeOf(commit) {
    return this.objects.header(commit, "tree");
  }

  parentsOf(commit) {
    return Array.from(String(this.objects.read(commit)).matchAll(/^parent (\w+)$/gm), ([, id]) => id);
  }

  messageOf(commit) {
    return String(this.objects.read(commit)).replace(/^.*?\n\n/s, "");
  }

  /** A commit and all before it, parents first. */
  history(commit, found = new Set()) {
    if (found.has(commit)) return found;
    for (const parent of this.parentsOf(commit)) this.history(parent, found);
    return found.add(commit);
  }

  /** The commits of a branch that the base lacks, oldest first. */
  ahead(branch) {
    const base = this.history(this.tip());
    return [...this.history(this.tip(branch))].filter((commit) => !base.has(commit));
  }

  forkPoint(branch) {
    return git(this.bare.directory, "merge-base", "main", branch);
  }

  files(branch) {
    return this.tip(branch) ? this.filesIn(this.treeOf(this.tip(branch))) : {};
  }

  /** Texts by path, in Latin-1 so that a pack keeps its bytes. */
  filesIn(tree, prefix = "", files = {}) {
    const listing = this.objects.read(tree).toString("latin1");
    for (const [, mode, name, raw] of listing.matchAll(/(\d+) ([^\0]+)\0(.{20})/gs)) {
      const id = Buffer.from(raw, "latin1").toString("hex");
      if (mode === "40000") this.filesIn(id, `${prefix}${name}/`, files);
      else files[prefix + name] = this.objects.read(id).toString("latin1");
    }
    return files;
  }

  writeCommit(tree, parents, message = `Edit ${++this.#commits}\n`) {
    return this.objects.writeCommit({ tree, parents, message, who: "Alice <alice@example.com>" });
  }

  commitTree(branch, tree, { parents = [this.tip(branch)], message } = {}) {
    this.bare.setTip(branch, this.writeCommit(tree, parents, message));
    return this.tip(branch);
  }

  /** `undefined` deletes a file. */
  commit(branch, changes, options) {
    const files = Object.entries({ ...this.files(branch), ...changes }).filter(([, text]) => text !== undefined);
    const bytes = Object.fromEntries(files.map(([path, text]) => [path, Buffer.from(text, "latin1")]));
    return this.commitTree(branch, this.objects.writeTree(bytes), options);
  }

  /** The tree of the base with a branch merged, or `undefined` for a conflict. */
  merged(branch) {
    return this.bare.mergedTree("main", branch);
  }

  mergeCommits(ours, theirs) {
    return git(this.bare.directory, "merge-tree", "--write-tree", ours, theirs);
  }

  /** The tree of `onto` with the change between two commits, as a cherry-pick or a revert makes it. */
  pick(onto, from, to) {
    if (this.treeOf(onto) === this.treeOf(from)) return this.treeOf(to);
    return this.mergeCommits(...[onto, to].map((commit) => this.writeCommit(this.treeOf(commit), [from])));
  }

  /** The tip that rebasing a branch onto the base gives, or `undefined` for a conflict. */
  rebased(branch) {
    let tip = this.tip();
    for (const commit of this.ahead(branch)) {
      const [parent, other] = this.parentsOf(commit);
      if (other) continue;
      const tree = this.pick(tip, parent, commit);
      if (!tree) return undefined;
      if (tree !== this.treeOf(tip)) tip = this.writeCommit(tree, [tip], this.messageOf(commit));
    }
    return tip;
  }

  /** Reverts the base's move from one commit to another, if git can. */
  revert({ from, to }) {
    const tree = this.pick(this.tip(), to, from);
    if (!tree || tree === this.treeOf(this.tip())) return undefined;
    return this.commitTree("main", tree, { message: `Revert\n\nThis reverts commit ${to}.\n` });
  }
}
