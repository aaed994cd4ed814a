import { ReconcileError } from "../../core/errors.js";

const NO_ACCESS = "Check that it is the name of a user with access to the repo.";

/** Strips the `@` of a mention. */
export function userName(name: string): string {
  return name.replace(/^@/, "");
}

/** A list of reviewers as GitHub and Gitea take it: `org/team` names a team. */
export function usersAndTeams(names: readonly string[]) {
  const bare = names.map(userName);
  return {
    reviewers: bare.filter((name) => !name.includes("/")),
    team_reviewers: bare.filter((name) => name.includes("/")).map((name) => name.slice(name.indexOf("/") + 1)),
  };
}

/** Throws unless every name was accepted. Forges silently drop a user who cannot be added. */
export function requireAll(names: readonly string[], taken: readonly string[], hint = NO_ACCESS): void {
  const has = (name: string) => taken.some((each) => each.toLowerCase() === userName(name).toLowerCase());
  if (names.every(has)) return;
  throw new ReconcileError("forge", { message: "The forge did not take the name.", hint });
}
