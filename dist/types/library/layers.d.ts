import type { ExplainReport } from "../core/layers/report.js";
import type { Drift, Lock } from "../core/pins/lock.js";
import type { ResolveReport, UpdateReport } from "../core/update/report.js";
import type * as Api from "./types.js";
export declare function resolve(source: string, options?: Api.ResolveOptions): Promise<Api.Graph>;
export declare function writeLock(directory: string | undefined, lock: Lock): Promise<void>;
export declare function checkDrift(graph: Api.Graph): Promise<Drift[]>;
export declare function resolveValues(graph: Api.Graph, options?: Api.ValueOptions): Promise<Api.Values>;
export declare function compile(graph: Api.Graph, settings: Api.CompileOptions): Promise<Api.CompileResult>;
export declare function explain(graph: Api.Graph, settings?: Api.HostOptions & {
    values?: Api.Values;
}): Promise<ExplainReport>;
export declare function explainDest(destDir: string, options?: Api.SourceOptions): Promise<ExplainReport>;
export declare function update(destDir: string, options?: Api.UpdateOptions): Promise<UpdateReport>;
export declare function resolveConflicts(destDir: string, options: Api.HostOptions & {
    side: "keep" | "take";
    files?: readonly string[];
    dryRun?: boolean;
}): Promise<ResolveReport>;
export declare function roundTripVerify(destDir: string, graph: Api.Graph, values?: Api.Values): Promise<Api.RoundTrip>;
