import type { AuditReport } from "../core/audit/report.js";
import { type DataNode, toJson } from "../core/data/node.js";
import type { DoctorReport } from "../core/doctor/report.js";
import type { FleetReport } from "../core/fleet/report.js";
import * as config from "../operations/config/config.js";
import type { InitOptions, InitReport } from "../operations/init/init.js";
import { contextOf } from "./host.js";
import type * as Api from "./types.js";

const plain = (node: DataNode) => toJson(node) as Record<string, unknown>;

export async function loadConfig(options: Api.ConfigOptions = {}): Promise<Record<string, unknown>> {
  return plain((await config.loadConfig(options, contextOf(options))).config.node);
}

export async function renderConfig(options: Api.ConfigOptions = {}): Promise<Record<string, unknown>> {
  return plain((await config.renderConfig(options, contextOf(options))).config);
}

export function configFacts(options: Api.ConfigOptions = {}): Promise<Api.RepoFacts> {
  return config.configFacts(options, contextOf(options));
}

export async function init(options: InitOptions & Api.HostOptions = {}): Promise<InitReport> {
  return (await import("../operations/init/init.js")).init(options, contextOf(options));
}

export async function reconcile(options: Api.ReconcileOptions = {}): Promise<FleetReport> {
  return (await import("../operations/fleet/reconcile.js")).reconcile(options, contextOf(options));
}

export async function audit(options: Api.AuditOptions = {}): Promise<AuditReport> {
  return (await import("../operations/audit/audit.js")).audit(options, contextOf(options));
}

export async function doctor(
  options: Api.HostOptions & Pick<Api.ReconcileOptions, "path" | "only"> = {},
): Promise<DoctorReport> {
  return (await import("../operations/doctor/doctor.js")).doctor(options, contextOf(options));
}
