import { credentialsOf, TEMPLATE_DIRECTORY } from "../../core/init/files.js";
import type { InitReport } from "../../operations/init/init.js";
import { columns, type Line, styled } from "../text.js";
import type { View } from "../view.js";
import { draftLines } from "./draft.js";

const STYLES = { created: "green", "would-create": "yellow", unchanged: "dim", kept: "yellow" } as const;

/** The workflow or pipeline, if it was not written because a different file is already there. */
function unwritten({ files, ci }: InitReport) {
  return files.some(({ path, status }) => path === ci?.path && status === "kept") ? ci : null;
}

function nextSteps(report: InitReport): string[] {
  const { kind, site, isStandIn, hasOrigin, satellites, ci, draft } = report;
  const credentials = credentialsOf(site.provider);
  const isGitLab = site.provider === "gitlab";
  const reach =
    kind === "policy" ? "write to this repo and its satellites" : "read the policy repo and write to this one";
  const ownSteps =
    kind === "policy"
      ? [
          isStandIn && `In .stagefreight.yml, replace ${site.location} on ${site.url} with where this repo lives.`,
          satellites.length === 0 && 'List your repos under "governance.stacks.base.repos" in .stagefreight.yml.',
          draft?.guessed.length && `Check the locations of ${draft.guessed.join(", ")}: no "origin" told them.`,
          draft?.layers.some(({ files }) => files.length > 0)
            ? "Read the draft in templates/, and delete what each repo should keep to itself."
            : `Put the files that they share in ${TEMPLATE_DIRECTORY}.`,
          draft?.mayBePublic && "If any of those repos is private, keep this one private: it holds their text.",
        ]
      : [
          !hasOrigin && 'Add the remote "origin", by which this repo finds its entry in the catalog.',
          `List ${isStandIn ? "this repo" : site.location} in a stack of the policy repo, if it is not there yet.`,
        ];
  const withToken = kind === "policy" && credentials ? `, with a token in ${credentials}_TOKEN` : "";
  const steps = [
    ...ownSteps,
    `Check the set-up${withToken}: stagefreight doctor`,
    `Preview: stagefreight governance reconcile --dry-run`,
    ci && `Store a token that can ${reach} as the ${isGitLab ? "masked CI/CD variable" : "secret"} FLEET_TOKEN.`,
    isGitLab && "Check that your GitLab has stagefreight/reconcile in its CI/CD Catalog, and add a daily schedule.",
    site.provider === "forgejo" && `In ${ci?.path}, set "runs-on" to a label that one of your runners has.`,
    unwritten(report) && `${ci?.path} was there already. Add what is shown below to it.`,
    ci
      ? `Commit, and push to ${site.branch}. That opens the first ${isGitLab ? "merge" : "pull"} request.`
      : `Commit, push to ${site.branch}, and run: stagefreight governance reconcile`,
  ];
  return steps.filter((step) => typeof step === "string");
}

export function initView(report: InitReport): View {
  const { draft } = report;
  // The draft's own lines list its layers.
  const files = report.files.filter(
    ({ path }) => !draft?.layers.some(({ directory }) => path.startsWith(`${directory}/`)),
  );
  const steps = nextSteps(report);
  const toAdd = unwritten(report)?.text;
  return {
    json: { ...report, steps },
    text: (): Line[] => [
      ...(draft ? draftLines(draft) : []),
      ...columns(files.map(({ path, status }) => [styled(STYLES[status], status), path])),
      "",
      styled("bold", "Next:"),
      ...steps.map((step, index) => `${index + 1}. ${step}`),
      ...(toAdd ? ["", ...toAdd.trimEnd().split("\n")] : []),
    ],
  };
}
