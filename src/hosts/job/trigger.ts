/** Why the job runs. `other` is any event that implies no policy change, such as a merge queue or a comment. */
export type Trigger = "pull-request" | "push" | "schedule" | "manual" | "other";
