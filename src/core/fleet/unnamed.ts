import { slugOf } from "../config/anchor.js";
import { PRIVATE_PATH, withoutContent } from "./privacy.js";
import type { SatelliteReport } from "./report.js";

/** The private repos that a public policy has discovered. Its reports call them `private-1`, `private-2` and so on. */
export class UnnamedRepos {
  readonly #aliases = new Map<string, string>();

  add(location: string): void {
    const key = location.toLowerCase();
    if (!this.#aliases.has(key)) this.#aliases.set(key, `private-${this.#aliases.size + 1}`);
  }

  get size(): number {
    return this.#aliases.size;
  }

  aliasOf(location: string): string | undefined {
    return this.#aliases.get(location.toLowerCase());
  }

  /** Plain data, with the alias in place of each path or address that holds one of the locations. */
  conceal<T>(data: T): T {
    if (this.#aliases.size === 0) return data;
    return JSON.parse(JSON.stringify(data), (_, value) => (typeof value === "string" ? this.#inText(value) : value));
  }

  /** A row also has the slug, links, and what its files say. */
  concealRow(row: SatelliteReport): SatelliteReport {
    const alias = this.aliasOf(row.at);
    if (alias === undefined) return this.conceal(row);
    const slug = slugOf(row.at).toLowerCase();
    const hide = (key: string, value: unknown) =>
      key === "url" ? null : key === "path" && String(value).toLowerCase().includes(slug) ? PRIVATE_PATH : value;
    const rest = JSON.parse(JSON.stringify(row.hidden ? row : withoutContent(row, false)), hide);
    return this.conceal({ ...rest, id: alias });
  }

  #inText(text: string): string {
    return text.replace(/[\w.~-]+(?:(?:\/|%2F)[\w.~-]*[\w~-])+/gi, (path) => {
      const parts = path.split(/\/|%2F/i).map((part) => part.replace(/\.git$/, ""));
      for (let start = 0; start < parts.length; start++) {
        for (let end = parts.length; end > start + 1; end--) {
          const alias = this.aliasOf(parts.slice(start, end).join("/"));
          if (alias) return parts.toSpliced(start, end - start, alias).join("/");
        }
      }
      return path;
    });
  }
}
