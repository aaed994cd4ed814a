import type { OpenRef } from "../core/layers/graph.js";

/** Opens the layers that manifests and catalogs name. */
export const openRef: OpenRef = (ref, from, at) => from.open(ref.replace(/^file:/, ""), at);
