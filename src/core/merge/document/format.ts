/** `json` allows comments and trailing commas. Some tools read their `rc` file as either JSON or YAML. */
export type Format = "json" | "yaml" | "toml" | "json-or-yaml";

const NAMES: ReadonlyArray<[Format, RegExp]> = [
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

const ANY_NAME = new RegExp(NAMES.map(([, pattern]) => pattern.source).join("|"));

export const baseNameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1).toLowerCase();

/** The structured format that a file's name promises, if any. */
export function formatOf(path: string): Format | undefined {
  const name = baseNameOf(path);
  return ANY_NAME.test(name) ? NAMES.find(([, pattern]) => pattern.test(name))?.[0] : undefined;
}
