import { type ForgeKind } from "../../core/providers.js";
import type { Context } from "../context.js";
export interface SiteOptions {
    provider?: ForgeKind;
    /** The forge's address. */
    url?: string;
    /** The repo's location on it. */
    project?: string;
    /** Its default branch. */
    branch?: string;
}
export declare const STAND_IN_GROUP = "your-org";
/** An address as a config may hold it: with no secret in it, and a directory as a `file:` URL. */
export declare function portableAddress(address: string, directory: string): string;
export declare function checkLocation(location: string, flag: string): string;
/** Where the repo in `directory` lives: by the options, else by `origin`, else by asking. `nearby` is a repo on its forge. */
export declare function findSite(directory: string, options: SiteOptions, nearby: string | undefined, context: Context): Promise<{
    site: {
        provider: "forgejo" | "git" | "gitea" | "github" | "gitlab";
        url: string;
        location: string;
        branch: string;
    };
    hasOrigin: boolean;
}>;
