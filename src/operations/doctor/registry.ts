import type { RegistrySettings } from "../../core/config/schema.js";
import type { DoctorCheck } from "../../core/doctor/report.js";
import { attemptAsync, ReconcileError } from "../../core/errors.js";
import type { TargetRepo } from "../../core/metadata/target-repos.js";
import type { Access } from "../access/access.js";
import type { Context } from "../context.js";
import { MissingToken, openPage, TOKEN_SUFFIXES } from "../metadata/pages.js";
import { failed, passed } from "./results.js";

/** Which variable holds the registry's secret, if one does. */
export function checkRegistryToken(registry: RegistrySettings, org: string, access: Access): DoctorCheck[] {
  const { name, value } = access.registrySecret(registry, org, ...TOKEN_SUFFIXES);
  return value ? [passed("token", `The token comes from ${name}.`)] : [];
}

/** Signs in and reads the page that a metadata target publishes to. No registry tells whether it may be written. */
export async function checkImage(registry: RegistrySettings, targetRepo: TargetRepo, access: Access, context: Context) {
  const { location: at, slots, provider, org } = targetRepo;
  const about = (checks: DoctorCheck[]) => checks.map((each) => ({ ...each, at }));
  if (!slots) {
    const message = `The provider "${provider}" has no API for a description.`;
    return about([{ status: "warning", check: "about", message, hint: "Take it out of the metadata target." }]);
  }
  const token = checkRegistryToken(registry, org, access);
  const read = async (): Promise<DoctorCheck[]> => {
    const page = await openPage(targetRepo, access, context);
    if (page instanceof MissingToken) return [{ status: "failed", check: "token", ...page.problem }];
    await page.signIn?.();
    await page.read();
    return about([passed("read", "read"), { status: "unknown", check: "about", message: "set the description" }]);
  };
  const result = await attemptAsync(read());
  return [...token, ...(result instanceof ReconcileError ? about(failed("read", result)) : result)];
}
