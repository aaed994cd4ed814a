export interface DeliveryResult {
    status: "in-sync" | "would-update" | "opened" | "pending" | "updated" | "conflict" | "declined";
    /** The branch that has the change, or would get it. */
    branch: string | null;
    url: string | null;
    /** Why, where the status does not say it all. */
    reason?: string;
}
