import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gather, settle } from "../../core/need.js";
import { MODE, type Writes } from "../../core/tree.js";

export async function applyWrites(root: string, writes: Writes): Promise<void> {
  await settle(() => gather(writes.values(), (entry) => entry?.bytes));
  for (const [path, entry] of writes) {
    const file = join(root, path);
    rmSync(file, { force: true });
    if (!entry) continue;
    mkdirSync(dirname(file), { recursive: true });
    if (entry.mode === MODE.symlink) symlinkSync(entry.bytes, file);
    else writeFileSync(file, entry.bytes, { mode: entry.mode === MODE.executable ? 0o777 : 0o666 });
  }
}
