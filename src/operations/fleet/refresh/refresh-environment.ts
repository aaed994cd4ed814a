import { SIGNING_KEY_VARIABLE } from "../../../adapters/git/sign.js";
import { variableName } from "../../../core/config/credentials.js";
import type { Satellite } from "../../../core/fleet/catalog/catalog.js";
import type { Policy } from "../../../core/fleet/catalog/policy.js";
import { SHORTEST_SECRET } from "../../../core/redact.js";
import { JOB_VARIABLES } from "../../access/choose-token.js";
import type { Context } from "../../context.js";

export interface Surroundings {
  policy: Policy;
  satellite: Satellite;
  context: Context;
}

/** The part of this run's environment that a command gets. */
export interface PassedOn {
  env: Record<string, string>;
  /** Kept out of logs and pull requests, longest first. */
  masked: string[];
  /** Kept out of files too. A registry's URL does not count, since lock files record it. */
  secrets: Array<{ name: string; value: string }>;
  /** A variable that holds one of this run's own tokens, under whatever name. */
  refused: string | undefined;
}

const SECRET_NAME = /(TOKEN|PASS(WORD)?|SECRET|AUTH|KEY)$/i;
const PASSWORD_IN_ADDRESS = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;

export function passedOn(names: readonly string[], surroundings: Surroundings): PassedOn {
  const { env } = surroundings.context;
  const passed = names.flatMap((name) => (env[name] === undefined ? [] : [{ name, value: env[name] }]));
  const tokens = ownTokens(surroundings);
  const secrets = passed
    .flatMap(({ name, value }) => {
      const passwords = [...value.matchAll(PASSWORD_IN_ADDRESS)].map(([, password = ""]) => password);
      return [...(SECRET_NAME.test(name) ? [value.trim()] : []), ...passwords].map((value) => ({ name, value }));
    })
    .filter(({ value }) => value.length >= SHORTEST_SECRET);
  const masked = [...passed, ...secrets]
    .flatMap(({ value }) => value.split("\n").map((line) => line.trim()))
    .filter((line) => line.length >= SHORTEST_SECRET)
    .flatMap((line) => [line, encodeURIComponent(line)]);
  return {
    env: Object.fromEntries(passed.map(({ name, value }) => [name, value])),
    masked: [...new Set(masked)].sort((a, b) => b.length - a.length),
    secrets,
    refused: passed.find(({ value }) => tokens.some((token) => value.includes(token)))?.name,
  };
}

/** The tokens of the job, and of each forge and registry that has `credentials` in the policy. */
function ownTokens({ policy, satellite, context: { env, job } }: Surroundings): string[] {
  const { forges = {}, registries = {} } = policy.config.settings;
  const surfaces = [
    ...Object.values({ ...forges, ...registries }),
    ...[satellite, ...policy.satellites].map(({ forge }) => forge),
  ];
  const prefixes = [...new Set(surfaces.flatMap(({ credentials }) => credentials ?? []))].map((each) =>
    variableName(each, ""),
  );
  const ofSurfaces = Object.keys(env).filter(
    (name) => SECRET_NAME.test(name) && prefixes.some((each) => name.startsWith(each)),
  );
  const values = [...ofSurfaces, ...JOB_VARIABLES, SIGNING_KEY_VARIABLE].map((name) => env[name]);
  return [...values, job?.token, job?.ownToken].flatMap((value) => value?.trim() || []);
}
