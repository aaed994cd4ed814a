import { execFileSync } from "node:child_process";

/**
 * Commits to a bare repo what no checkout could hold. Names are Latin-1, so that they can be any bytes. A node is
 * `[mode, type, id]`.
 */
export function objectsOf(bare) {
  const git = (args, input) => execFileSync("git", args, { cwd: bare, input, encoding: "latin1" }).trim();
  const blob = (content, mode = "100644") => [mode, "blob", git(["hash-object", "-w", "--stdin"], content)];
  function tree(rows) {
    const text = rows.map(([name, node]) => `${node.join(" ")}\t${name}\0`).join("");
    return ["040000", "tree", git(["mktree", "-z"], Buffer.from(text, "latin1"))];
  }
  function put(id, [name, ...rest], node) {
    const listed = id ? git(["ls-tree", "-z", id]).split("\0").filter(Boolean) : [];
    const rows = new Map(listed.map((row) => row.split("\t")).map(([head, each]) => [each, head.split(" ")]));
    const child = rest.length > 0 ? put(rows.get(name)?.[2], rest, node) : node;
    if (child) rows.set(name, child);
    else rows.delete(name);
    return tree([...rows]);
  }
  return {
    git,
    blob,
    tree,
    /** Makes `main` the commit `parent` with these changes. A value is a node, a file's content or `null`. */
    commit(parent, files) {
      const nodes = Object.entries(files).map(([path, each]) => [
        path,
        each && !Array.isArray(each) ? blob(each) : each,
      ]);
      const id = nodes.reduce((root, [path, node]) => put(root, path.split("/"), node)[2], parent);
      git(["update-ref", "refs/heads/main", git(["commit-tree", "-p", parent, "-m", "Edit", id])]);
    },
  };
}
