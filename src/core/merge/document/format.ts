/** `json` allows comments and trailing commas. Some tools read their `rc` file as either JSON or YAML. */
export type Format = "json" | "json5" | "yaml" | "toml" | "json-or-yaml";

/** Layers deep-merge these unless the manifest says otherwise, so a new name here changes what templates give. */
const DEEP_MERGED: ReadonlyArray<[Format, RegExp]> = [
  ["json", /\.(jsonc?|code-workspace|code-snippets|webmanifest|jsonld|ipynb|avsc|sublime-(project|settings))$/],
  ["json", /^(composer|pipfile|flake|deno|bun)\.lock$|^package\.resolved$/],
  [
    "json",
    /^\.((babel|swc|jshint|jscs|bower|nyc|c8|parcel|renovate|hint|htmlhint|firebase|all-contributors)rc|watchmanconfig)$/,
  ],
  ["yaml", /\.(ya?ml|cff)(\.dist)?$/],
  ["yaml", /^(pubspec|chart|pixi)\.lock$|^\.(clang-format|clang-tidy|clangd|yamllint|ansible-lint|condarc)$/],
  ["toml", /\.toml$|^(cargo|uv|poetry|pdm)\.lock$|^pipfile$/],
  [
    "json-or-yaml",
    /^\.(eslint|prettier|stylelint|release|lintstaged|commitlint|markdownlint|remark|postcss|husky|graphql)rc$/,
  ],
];

const ANY_DEEP_MERGED = new RegExp(DEEP_MERGED.map(([, pattern]) => pattern.source).join("|"));

export const baseNameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1).toLowerCase();

/** The structured format that a file's name promises, if any. */
export function formatOf(path: string): Format | undefined {
  const name = baseNameOf(path);
  return name.endsWith(".json5") ? "json5" : DEEP_MERGED.find(([, pattern]) => pattern.test(name))?.[0];
}

export const deepMergesByDefault = (path: string) => ANY_DEEP_MERGED.test(baseNameOf(path));
