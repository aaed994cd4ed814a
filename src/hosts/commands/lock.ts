import { defineCommand } from "./command.js";

export const lockCommand = defineCommand({
  name: "lock",
  summary: "Pin the remote layers of a template or policy repo in treelay.lock",
  args: ["[dir]"],
  options: {
    check: { type: "boolean", help: "Write nothing, and exit 1 if the lock would change." },
    update: { type: "boolean", help: "Move each pin to what its ref names now." },
    drift: { type: "boolean", help: "Ask upstream about each pin, and exit 1 if any has moved or is unknown." },
    pr: { type: "boolean", help: "With --update: offer the new pins as one pull request in this repo." },
  },
  examples: ["stagefreight lock templates/service", "stagefreight lock --drift", "stagefreight lock --update --pr"],
  async run([dir], values, context) {
    const { lock } = await import("../../operations/lock/lock.js");
    const { lockView } = await import("../../report/views/lock.js");
    return lockView(await lock({ ...values, dir }, context), values);
  },
});
