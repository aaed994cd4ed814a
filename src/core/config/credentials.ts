/** The variables that may hold a forge's token for an org, most specific first. */
export function tokenNames(credentials: string | undefined, org: string): string[] {
  if (credentials === undefined) return [];
  return [variableName(credentials, org, "TOKEN"), variableName(credentials, "TOKEN")];
}

export function variableName(...parts: string[]): string {
  return parts
    .join("_")
    .toUpperCase()
    .replace(/[^A-Z0-9]/g, "_");
}
