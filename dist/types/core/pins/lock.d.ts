import { type Position } from "../errors.js";
import { type LayerDirectory } from "../layer-directory.js";
/** What one ref resolved to. */
export interface Pin {
    kind: "git" | "npm";
    /** The repo's address, or the package's name. */
    source: string;
    requested: string;
    /** A commit id, or a package version. */
    resolved: string;
    /** The tag that a `semver:` range picked. It tells an upgrade from a downgrade after that tag is gone. */
    tag?: string;
    integrity?: string;
    path?: string;
    requestedBy?: string[];
}
export interface Lock {
    lockfileVersion: number;
    refs: Record<string, Pin>;
}
/** Pins by canonical ref. */
export type Pins = ReadonlyMap<string, Pin>;
export interface PinChange {
    ref: string;
    change: "added" | "moved" | "removed";
    from?: string;
    to?: string;
}
/**
 * A pin compared with what its ref resolves to now. `unknown` means that the lookup failed, and never counts as clean.
 */
export interface Drift {
    ref: string;
    requested: string;
    locked: string;
    current?: string;
    status: "moved" | "unchanged" | "unknown";
    reason?: string;
    /** Where the ref is written, unless that is in a fetched layer. */
    at?: Position;
}
/** The pins in `root`'s lock, whichever way it spells their refs. */
export declare function readPins(root: LayerDirectory): Pins;
export declare function lockOf(pins: Pins): Lock;
/** The same pins always give the same bytes. */
export declare function serializeLock({ lockfileVersion, refs }: Lock): string;
export declare function comparePins(before: Pins, after: Pins): PinChange[];
export type Pinned = Pick<Drift, "ref" | "requested" | "locked">;
export declare function driftTo(current: string, pinned: Pinned): Drift;
/** Abbreviates a commit id. A package version stays whole. */
export declare function shortRevision(revision: string): string;
