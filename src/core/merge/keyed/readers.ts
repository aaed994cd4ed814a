import { baseNameOf, formatOf } from "../document/format.js";
import type { Reader } from "./entry.js";
import { readGoMod, readRequirements, readToolVersions } from "./read-dependencies.js";
import { readDotenv, readEditorConfig, readIni, readProperties } from "./read-ini.js";
import { readXml } from "./read-xml.js";

const READERS: ReadonlyArray<[RegExp, Reader]> = [
  [/\.(xml|props|targets|(cs|fs|vb|vcx|sql|sh)?proj|nuspec|slnx|runsettings|ruleset|resx|pom)$/, readXml],
  [/^(nuget|packages|app|web)\.config$/, readXml],
  [/^\.editorconfig$/, readEditorConfig],
  [/\.(cfg|ini)$|^\.(flake8|coveragerc|npmrc)$|^\.?pylintrc$/, readIni],
  [/\.properties$/, readProperties],
  [/^\.env([._-]|$)|\.env$/, readDotenv],
  [/(^|[._-])(requirements|constraints)([._-].*)?\.(txt|in)$/, readRequirements],
  [/^go\.mod$/, readGoMod],
  [/^\.tool-versions$/, readToolVersions],
];

/** The reader that a file's name asks for, unless it is JSON, YAML or TOML. */
export function readerOf(path: string): Reader | undefined {
  if (/(^|\/)requirements\/[^/]*\.(txt|in)$/.test(path)) return readRequirements;
  const name = baseNameOf(path);
  const reader = READERS.find(([pattern]) => pattern.test(name))?.[1];
  return reader && !formatOf(path) ? reader : undefined;
}
