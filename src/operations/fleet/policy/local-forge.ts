import { ReconcileError } from "../../../core/errors.js";
import type { Satellite } from "../../../core/fleet/catalog/catalog.js";
import { isLocalUrl } from "../../../core/git-address.js";
import type { Access } from "../../access/access.js";
import { type Context, mayHoldChange } from "../../context.js";

/** A change under review could otherwise read any repo of the runner, by calling it a satellite. */
export function refuseLocalForge(
  { context, access }: { context: Context; access: Access },
  { forge, position }: Satellite,
): void {
  if (!mayHoldChange(context.job) || !isLocalUrl(forge.url) || access.knows(forge.url)) return;
  const message = `A change under review cannot name the forge "${forge.url}" on this machine.`;
  throw new ReconcileError("unsafe", { ...position, message, hint: "Merge the forge first, then its entries." });
}
