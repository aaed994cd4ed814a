import { cli } from "./run.js";

export const auditOf = ({ policy, env }, ...flags) =>
  cli(["governance", "audit", ...flags], { cwd: policy.directory, env });

/** By satellite and path. */
export const statesOf = ({ satellites }) =>
  Object.fromEntries(
    satellites.map(({ id, files }) => [id, Object.fromEntries(files.map(({ path, state }) => [path, state]))]),
  );
