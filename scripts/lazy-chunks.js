/** The parsers that few templates need, and the three-way merge, which a first `compile` does not. */
const RARELY_USED = /node_modules\/(@rgrove\/parse-xml|smol-toml|fast-json-patch)\/|\/core\/merge\/merge-file\.js$/;

/** For each module in a chunk with such code, that chunk's id. Code that is not in a chunk apart is left as it is. */
export function lazyModules({ chunks, chunkGraph }) {
  const isRare = (module) => RARELY_USED.test(module.nameForCondition()?.replaceAll("\\", "/"));
  // Webpack gives a reason only for a chunk that it has split off.
  const lazy = [...chunks].filter((chunk) => chunk.chunkReason && chunkGraph.getChunkModules(chunk).some(isRare));
  return new Map(
    lazy.flatMap((chunk) => chunkGraph.getChunkModules(chunk).map((each) => [chunkGraph.getModuleId(each), chunk.id])),
  );
}

/**
 * Loads the chunks in `lazy` when an export is first read, and no longer with the command that could need them. Node
 * loads a chunk synchronously, so the core needs no `await` for it. `own` is the id of the chunk that `code` is.
 */
export function withLazyChunks(code, lazy, own) {
  const chunks = new Set(lazy.values());
  return code
    .replace(/__(?:webpack|nccwpck)_require__\.e\((\d+)\)(?=[,\]])/g, (call, id) => (chunks.has(+id) ? "0" : call))
    .replace(/(__(?:webpack|nccwpck)_require__)(?:\(|\.bind\(\1, )(\d+)\)/g, (call, load, id) => {
      const chunk = lazy.get(+id);
      if (chunk === undefined || chunk === own) return call;
      const loaded = `(${load}.f.require(${chunk}), ${load}(${id}))`;
      return call.includes(".bind(") ? `() => ${loaded}` : `new Proxy({}, { get: (_, name) => ${loaded}[name] })`;
    });
}
