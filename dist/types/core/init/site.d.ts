import { type ForgeKind } from "../providers.js";
/** Where a new repo lives. */
export interface Site {
    provider: ForgeKind;
    /** The forge's address. */
    url: string;
    location: string;
    branch: string;
}
/** The forge and the location that a clone address names. `forgeUrl` tells where a forge's own path ends. */
export declare function splitRemote(remote: string, forgeUrl?: string): Pick<Site, "url" | "location"> | undefined;
/** The kind of forge, where its address gives that away. */
export declare function providerAt(url: string): ForgeKind | undefined;
