import type { Option } from "./command.js";

export const frozenLockfile = {
  type: "boolean",
  help: "Fail on a ref that treelay.lock does not pin, and never write the lock.",
} as const satisfies Option;
