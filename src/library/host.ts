import { resolve } from "node:path";
import { detectJob } from "../hosts/job/detect.js";
import { type Context, createContext } from "../operations/context.js";
import type { HostOptions } from "./types.js";

const HOST_KEYS = ["cwd", "env", "job", "now", "warn", "progress", "mask", "ask"] as const satisfies Array<
  keyof Context
>;

/** Builds a context from these options. Later ones win, and `undefined` values are ignored. */
export function contextOf(...options: HostOptions[]): Context {
  const overrides = options.flatMap((each) =>
    HOST_KEYS.flatMap((key) => (each[key] === undefined ? [] : [[key, each[key]]])),
  );
  const context = createContext(Object.fromEntries(overrides));
  return { ...context, cwd: resolve(context.cwd), job: context.job ?? detectJob(context.env) };
}
