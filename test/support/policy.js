import { stringify } from "yaml";

/** A policy repo's config with one forge, `hub`, and one stack, `services`. */
export function policyConfig(forge, stack, { org = "acme", ...sections } = {}) {
  return stringify({
    orgs: { [org]: { aliases: { handle: "acmehq" } } },
    forges: { hub: { provider: forge.provider, url: forge.url, credentials: "HUB" } },
    repos: { primary: { forge: "hub", project: `${org}/policy`, roles: ["primary"] } },
    governance: { stacks: { services: stack } },
    ...sections,
  });
}

export function statuses(report) {
  return Object.fromEntries(
    report.satellites.map(({ id, status, error }) => [id, error ? `${status}: ${error}` : status]),
  );
}
