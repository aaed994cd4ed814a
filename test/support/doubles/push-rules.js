// How forges refuse a push. A script is a pre-receive hook: give it to a double as `forge.repo(at).pushRule`.

/** Refuses a branch update for which the shell `condition` holds. It may read `$old`, `$new` and `$ref`. */
const refusing = (condition, ...lines) => `#!/bin/sh
none=0000000000000000000000000000000000000000
while read -r old new ref; do
  case $ref in refs/heads/*) ;; *) continue ;; esac
  if ${condition}; then
    cat >&2 <<END
${lines.join("\n")}
END
    exit 1
  fi
done
`;

/** A GitHub ruleset: https://github.com/vercel/sandbox/pull/169 */
const ruleset = (condition, ...lines) =>
  refusing(
    condition,
    "error: GH013: Repository rule violations found for $ref.        ",
    "Review all repository rules at https://hub.test/acme/api/rules",
    "",
    ...lines,
    "",
  );

export const SIGNED_COMMITS = ruleset(
  "! git cat-file commit $new | grep -q ^gpgsig",
  "- Commits must have verified signatures.",
  "  Found 1 violation:",
  "",
  "  $new",
);

/** https://docs.github.com/en/code-security/secret-scanning/working-with-secret-scanning-and-push-protection */
export const PUSH_PROTECTION = ruleset(
  "true",
  "- GITHUB PUSH PROTECTION",
  "  —————————————————————————————————————————",
  "    - Push cannot contain secrets",
  "         path: connection timed out.txt:1",
);

/** https://github.com/SharezoneApp/sharezone-app/pull/605 */
export const MERGE_QUEUE = refusing(
  "true",
  "error: GH006: Protected branch update failed for $ref.",
  "error: A pull request for this branch has been added to a merge queue. Branches that",
  "are queued for merging cannot be updated. To modify this branch, dequeue the",
  "associated pull request.",
);

/** https://gitlab.com/gitlab-org/gitlab/-/blob/master/ee/lib/ee/gitlab/checks/push_rules/commit_check.rb */
export const VERIFIED_COMMITTER = refusing(
  '[ "$(git log -1 --format=%ce $new)" != bot@example.com ]',
  "GitLab: You cannot push commits for '$(git log -1 --format=%ce $new)'. You can only push commits if the committer email is one of your own verified emails.",
);

/** A line of git's protocol. */
export const packet = (text) => `${(Buffer.byteLength(text) + 4).toString(16).padStart(4, "0")}${text}`;

/**
 * A fault for `forge.fail`: the reason is in the ref's status alone, which no hook can word.
 * https://git-scm.com/docs/pack-protocol#_report_status
 */
export const refusedRef = (ref, reason, times = Infinity) => ({
  method: "POST",
  path: /git-receive-pack$/,
  times,
  status: 200,
  headers: { "content-type": "application/x-git-receive-pack-result" },
  body: `${packet(`\x01${packet("unpack ok\n")}${packet(`ng ${ref} ${reason}\n`)}0000`)}0000`,
});

/** https://github.com/aptos-labs/aptos-core/pull/17930 */
export const WORKFLOW_CHECK_TIMEOUT =
  "Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required.";
