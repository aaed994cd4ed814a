/** A forge or a registry: its address, and the prefix of the variables that hold its secrets. */
export interface Surface {
  url?: string;
  credentials?: string;
}

export function variableName(...parts: string[]): string {
  return parts
    .join("_")
    .toUpperCase()
    .replace(/[^A-Z0-9]/g, "_");
}

/** The part of `url` below `base`, if it is at or below it. A registry's address may lack its `https://`. */
export function pathUnder(url: string | undefined, base: string | undefined): string | undefined {
  if (url === undefined || base === undefined) return url === base ? "" : undefined;
  const [inner, outer] = [url, base].map((text) => {
    const whole = text.includes("://") ? text : `https://${text}`;
    if (!URL.canParse(whole)) return undefined;
    const { protocol, host, pathname } = new URL(whole);
    return `${protocol}//${host}${pathname.replace(/\/*$/, "/")}`;
  });
  return inner && outer && inner.startsWith(outer) ? inner.slice(outer.length, -1) : undefined;
}

export function isUnder(url: string | undefined, base: string | undefined): boolean {
  return pathUnder(url, base) !== undefined;
}

/** The surfaces whose address holds `url`, the closest first. */
export function surfacesAt<S extends Surface>(surfaces: readonly S[], url: string | undefined): S[] {
  return surfaces.filter((each) => isUnder(url, each.url)).sort((a, b) => (b.url?.length ?? 0) - (a.url?.length ?? 0));
}

/** The `credentials` name that `trusted` allows for a surface's address. Among several, the surface's own wins. */
export function pairedCredentials(trusted: readonly Surface[], surface: Surface): string | undefined {
  const names = surfacesAt(trusted, surface.url).flatMap(({ credentials }) => credentials ?? []);
  return names.find((name) => name === surface.credentials) ?? names[0];
}

/**
 * The name of the variable for one org's secret. Anyone may write the location that the org comes from, so a name that
 * collides with another host's prefix is refused: `GITHUB` with the org `enterprise` must not read
 * `GITHUB_ENTERPRISE_TOKEN`.
 */
export function orgVariable(
  trusted: readonly Surface[],
  surface: Surface & { credentials: string },
  org: string,
  suffix: string,
) {
  const name = variableName(surface.credentials, org, suffix);
  const isTaken = trusted.some(({ credentials = "", url }) => {
    const isLonger = credentials.length > surface.credentials.length;
    return isLonger && name.startsWith(`${variableName(credentials)}_`) && !isUnder(surface.url, url);
  });
  return org === "" || isTaken ? undefined : name;
}
