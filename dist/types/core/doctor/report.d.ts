import type { Problem } from "../errors.js";
/** One thing that was looked at. `message` says what was found, and `hint` the next step. */
export interface DoctorCheck extends Problem {
    /** `unknown`: it cannot be told without writing. */
    status: "ok" | "warning" | "failed" | "unknown";
    /** Such as `token`, `read`, `push` or `labels`. */
    check: string;
    /** The repo that it is about. */
    at?: string;
}
export interface DoctorSection {
    kind: "setup" | "forge" | "registry";
    /** A forge's or registry's id in the config. */
    id?: string;
    url?: string;
    checks: DoctorCheck[];
}
export interface DoctorReport {
    /** No check has failed. */
    ok: boolean;
    /** The config or a layer has a fault. */
    isBadInput: boolean;
    /** How many satellites were looked at, of how many that are not paused. */
    satellites: {
        checked: number;
        total: number;
    };
    sections: DoctorSection[];
}
