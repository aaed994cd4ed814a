export type Format = "json" | "yaml" | "toml";

/** The structured format that a file's name promises, if any. */
export function formatOf(path: string): Format | undefined {
  if (/\.jsonc?$/i.test(path)) return "json";
  return /\.ya?ml$/i.test(path) ? "yaml" : undefined;
}
