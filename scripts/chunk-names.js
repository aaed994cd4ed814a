import { dirname, join, relative } from "node:path";

/**
 * A file name for each lazy chunk, by its id. ncc only numbers them, and nobody can review `1037.index.js`.
 *
 *   operations.lock.bump   what `import("./bump.js")` loads
 *   shared.core.tree       code of several such chunks, by its largest module
 *   vendor.js-yaml         the same for a library
 *
 * Chunks that would have the same name add the module that imports them, or their second largest.
 */
export function chunkNames({ chunks, chunkGraph }, sourceRoot) {
  function nameOf(file) {
    const library = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file.replaceAll("\\", "/"))?.[1];
    const name = library ? `vendor/${library.replace("@", "")}` : relative(sourceRoot, file).replace(/\.js$/, "");
    return name.replace(/[\\/]/g, ".");
  }

  function partsOf(chunk) {
    // Webpack gives a reason only for a chunk that it has split off.
    if (chunk.chunkReason) {
      const modules = chunkGraph.getChunkModules(chunk).filter((module) => module.nameForCondition());
      const [first, second] = modules
        .sort((a, b) => b.size() - a.size())
        .map((each) => nameOf(each.nameForCondition()));
      return [first.startsWith("vendor.") ? first : `shared.${first}`, second];
    }
    const [{ module, request }] = [...chunk.groupsIterable][0].origins;
    const importer = module.nameForCondition();
    return [
      nameOf(request.startsWith(".") ? join(dirname(importer), request) : `node_modules/${request}`),
      nameOf(importer),
    ];
  }

  const lazy = [...chunks].filter((chunk) => !chunk.canBeInitial());
  const candidates = lazy.map((chunk) => {
    const [name, more = name] = partsOf(chunk);
    return [name, `${name}+${more}`, `${name}+${more}+${chunk.id}`];
  });
  const isUnique = (name, level) => candidates.filter((names) => names[level] === name).length === 1;
  return Object.fromEntries(lazy.map(({ id }, index) => [id, `${candidates[index].find(isUnique)}.js`]));
}

/** Makes webpack's loader look in `chunks/` under those names. */
export function withChunkNames(code, names) {
  const numbered = '"" + chunkId + ".index.js"';
  if (!code.includes(numbered)) throw new Error("ncc's chunk loader has changed.");
  return `const chunkNames = ${JSON.stringify(names)};\n${code.replace(numbered, '"chunks/" + chunkNames[chunkId]')}`;
}
