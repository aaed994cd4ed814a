import type { FleetReport } from "../core/fleet/report.js";
import type * as Api from "./types.js";
export declare function loadConfig(options?: Api.ConfigOptions): Promise<Record<string, unknown>>;
export declare function renderConfig(options?: Api.ConfigOptions): Promise<Record<string, unknown>>;
export declare function configFacts(options?: Api.ConfigOptions): Promise<Api.RepoFacts>;
export declare function reconcile(options?: Api.ReconcileOptions): Promise<FleetReport>;
