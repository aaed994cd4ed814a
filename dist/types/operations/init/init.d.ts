import type { DraftReport } from "../../core/infer/report.js";
import type { Site } from "../../core/init/site.js";
import { type Starter } from "../../core/init/starters.js";
import type { Context } from "../context.js";
import { type SiteOptions } from "./site.js";
export interface InitOptions extends SiteOptions {
    path?: string;
    /** Make this repo a satellite of the policy repo at this address, or at this location on its own forge. */
    policy?: string;
    /** The locations for a new policy's catalog. */
    satellites?: readonly string[];
    /** Draft the policy from these repos: directories, git addresses, locations or `<group>/*`. */
    from?: readonly string[];
    /** Draft a public policy from private repos too. */
    includePrivate?: boolean;
    dryRun?: boolean;
}
export interface InitReport {
    kind: "policy" | "satellite";
    site: Site;
    /** Neither a flag nor `origin` gave the repo's location, so `site.location` is a placeholder. */
    isStandIn: boolean;
    hasOrigin: boolean;
    satellites: string[];
    /** `kept`: something else was there already. */
    files: Array<{
        path: string;
        status: "created" | "would-create" | "unchanged" | "kept";
    }>;
    /** The workflow or pipeline. A plain git remote has none. */
    ci: Starter | null;
    /** With `from`. */
    draft?: DraftReport;
}
/** Starts a policy repo, or a satellite that points at one. No file is overwritten. */
export declare function init(options: InitOptions, context: Context): Promise<InitReport>;
