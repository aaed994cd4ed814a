import type { BlastRadius, ExtractReport, PromoteReport } from "../core/reflux/report.js";
import type * as Api from "./types.js";
type Changes = ReadonlyArray<string | {
    path: string;
}>;
export declare function status(dest: string, options?: Api.SourceOptions): Promise<Api.Change[]>;
export declare function promote(dest: string, changes: Changes, options?: Api.PromoteOptions): Promise<PromoteReport>;
export declare function extract(dest: string, changes: Changes, options: Api.ExtractOptions): Promise<ExtractReport>;
export declare function blastRadius(layerDir: string, options?: Api.HostOptions & {
    searchRoot?: string;
}): Promise<BlastRadius>;
export {};
