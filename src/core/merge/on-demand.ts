// Most runs merge nothing, and these bring in every parser. Each throws a `Need` until it has loaded.
import { onDemand } from "../need.js";

export const merging = onDemand(() => import("./merge-file.js"));
export const keyEditing = onDemand(() => import("./layering/take-keys.js"));
