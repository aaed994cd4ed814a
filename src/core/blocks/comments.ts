import { posix } from "node:path";

/** How a file writes a comment of one line. */
interface CommentSyntax {
  open: string;
  close?: string;
  /** A comment needs a blank line between it and the text beside it. */
  isPadded?: boolean;
}

const HASH = `sh bash zsh fish ps1 psm1 py pyi rb gemspec pl pm r jl ex exs cr nim yml yaml cff toml tf tfvars hcl nix mk mak
  make cmake bzl bazel star dockerfile containerfile conf cfg ini properties env service graphql gql gitignore gitattributes
  gitmodules mailmap dockerignore helmignore npmignore eslintignore prettierignore editorconfig npmrc yarnrc envrc flake8
  coveragerc pylintrc yamllint htaccess tool-versions git-blame-ignore-revs makefile gnumakefile justfile gemfile rakefile
  brewfile vagrantfile pipfile procfile caddyfile codeowners`;
const SLASHES = `js cjs mjs jsx ts cts mts tsx jsonc json5 go rs c h cc cpp hpp cs fs java kt kts scala groovy gradle swift dart
  php proto zig scss less jsonnet nf adoc jenkinsfile`;
const MARKUP = "md markdown html htm vue svelte xml svg xaml csproj fsproj vbproj props targets plist nuspec";

const BY_WORD = new Map(
  (
    [
      [HASH, { open: "#" }],
      [SLASHES, { open: "//" }],
      [MARKUP, { open: "<!--", close: "-->" }],
      ["mdx", { open: "{/*", close: "*/}" }],
      ["css", { open: "/*", close: "*/" }],
      ["sql lua hs elm", { open: "--" }],
      ["el clj cljs edn lisp", { open: ";;" }],
      ["tex erl", { open: "%" }],
      ["bat cmd", { open: "REM" }],
      ["rst", { open: "..", isPadded: true }],
    ] as Array<[string, CommentSyntax]>
  ).flatMap(([words, syntax]) => words.split(/\s+/).map((word) => [word, syntax] as const)),
);

/** File names whose extension does not tell the syntax, each with an extension that has the same one. */
const BY_NAME: Array<[RegExp, string]> = [
  [/^((requirements|constraints).*\.(txt|in)|cmakelists\.txt|robots\.txt|manifest\.in|\..*ignore)$/, "sh"],
  [/^(go\.(mod|work)|[tj]sconfig.*\.json|devcontainer\.json)$/, "js"],
];

/** `undefined` for a file of an unknown kind, and for one with no comments, such as JSON or plain text. */
export function commentSyntaxOf(path: string): CommentSyntax | undefined {
  const name = posix.basename(path).toLowerCase();
  const extension = name.slice(name.lastIndexOf(".") + 1);
  // As in `Makefile.common` and `.env.example`.
  const stem = /^\.?(makefile|dockerfile|containerfile|env)\./.exec(name)?.[1];
  const named = BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  return BY_WORD.get(named ?? extension) ?? (extension === "json" ? undefined : BY_WORD.get(stem ?? ""));
}
