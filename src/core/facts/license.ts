import { compareText } from "../collections.js";
import { isRegularFile, type Tree, textOf } from "../tree.js";

const LICENSE_FILE = /^((un)?licen[cs]e|copying)(\.(md|txt|rst|lesser))?$/i;

/** A licence's title stands at its top. Further down, one licence may name another. */
const HEAD = 600;

/** These restrict an open licence, or turn into one later, and quote its title or its text. */
const RESTRICTED = /business source license|functional source license|commons clause/;

const TITLES: ReadonlyArray<readonly [RegExp, string]> = [
  [/gnu affero general public license,? version 3/, "AGPL-3.0"],
  [/gnu lesser general public license,? version 3/, "LGPL-3.0"],
  [/gnu lesser general public license,? version 2\.1/, "LGPL-2.1"],
  [/gnu general public license,? version 3/, "GPL-3.0"],
  [/gnu general public license,? version 2/, "GPL-2.0"],
  [/apache license,? version 2\.0/, "Apache-2.0"],
  [/mozilla public license,? (version|v\.) 2\.0/, "MPL-2.0"],
  [/eclipse public license - v 2\.0/, "EPL-2.0"],
  [/cc0 1\.0 universal/, "CC0-1.0"],
  [/free and unencumbered software released into the public domain/, "Unlicense"],
  [/\bmit license\b/, "MIT"],
  [/\bisc license\b/, "ISC"],
];

/** Licences that often have no title, the more particular first. */
const CLAUSES: ReadonlyArray<readonly [RegExp, string]> = [
  [/permission is hereby granted, free of charge.*the above copyright notice and this permission notice/, "MIT"],
  [/distribute this software for any purpose with or without fee is hereby granted, provided/, "ISC"],
  [/redistribution and use in source and binary forms.*all advertising materials/, "BSD-4-Clause"],
  [/redistribution and use in source and binary forms.*endorse or promote/, "BSD-3-Clause"],
  [/redistribution and use in source and binary forms/, "BSD-2-Clause"],
];

/** The SPDX id of the licence file at the root of a repo, if it is a well-known one. */
export function licenseIn(tree: Tree): string | undefined {
  // In reverse order of name, so that COPYING.LESSER comes before the COPYING that it adds to.
  const files = [...tree.children()].filter(([name]) => LICENSE_FILE.test(name)).sort(([a], [b]) => compareText(b, a));
  for (const [, file] of files) {
    if (!isRegularFile(file)) continue;
    const text = textOf(file).slice(0, 10 * HEAD);
    const prose = text.toLowerCase().replace(/[\s#*=]+/g, " ");
    const declared = /SPDX-License-Identifier: *([\w.+() -]*[\w+)])/.exec(text.slice(0, HEAD))?.[1];
    if (declared || RESTRICTED.test(prose.slice(0, HEAD))) return declared;
    const id =
      TITLES.find(([title]) => title.test(prose.slice(0, HEAD)))?.[1] ??
      CLAUSES.find(([clause]) => clause.test(prose))?.[1];
    if (id) return id;
  }
  return undefined;
}
