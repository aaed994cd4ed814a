/** Replacing a shorter value would garble ordinary words. It is the least that GitLab masks, too. */
export const SHORTEST_SECRET = 8;

/** `text` without the secrets. We print none ourselves, but a server's answer may quote one. */
export function redact(text: string, secrets: Iterable<string>): string {
  const long = [...secrets].filter((secret) => secret.length >= SHORTEST_SECRET);
  return long.reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
}
