import { type Context, createContext } from "./operations/context.js";
import type { ReconcileOptions } from "./operations/reconcile/fleet.js";

export { ReconcileError } from "./core/errors.js";

export async function reconcile(options: ReconcileOptions & Partial<Context> = {}) {
  const operation = await import("./operations/reconcile/fleet.js");
  return operation.reconcile(options, createContext(options));
}
