// Every other command, the action entries and the library, on a small and a large input, beside `node -e 0`.
import { githubForge } from "../test/support/doubles/github.js";
import { writeFiles } from "../test/support/files.js";
import { policyConfig } from "../test/support/policy.js";
import { action, call, changes, printJobs, prints, undone } from "./jobs.js";
import { newDirectory } from "./measure.js";
import { createProject } from "./project.js";

const SIZES = {
  small: { files: 10, presets: 3, satellites: 1 },
  large: { files: 2000, presets: 200, satellites: 10 },
};

function commandsOn({ policy, home, edited: [file] }, { presets }) {
  const lastRule = `rule${presets - 1}`;
  return {
    "--help": prints(home, "--help", "compile"),
    "config render": prints(policy, "config render", lastRule),
    "config facts": prints(policy, "config facts", "acmehq"),
    "config presets": prints(policy, "config presets", lastRule),
    status: prints(home, "status app", file),
    diff: prints(home, "diff app", "-owner: template"),
    explain: prints(home, `explain app ${file}`, "../base"),
    plan: prints(home, "plan leaf", "../base"),
    validate: prints(home, "validate leaf", "Valid."),
    "validate (policy)": prints(policy, "validate", "Valid."),
    "lock --drift": prints(policy, "lock pinned --drift", "shared.git"),
    promote: changes(home, `promote app ${file} --literal`, "Promoted 1 file"),
    extract: changes(home, `extract app ${file} --as own --literal`, "Wrote a new layer"),
    "metadata badges": changes(policy, "metadata badges --badge org={org.handle}", "org.svg"),
    init: changes(newDirectory(), "init --policy https://github.com/acme/policy", ".stagefreight.yml"),
    eject: changes(home, "eject app", "Removed"),
    preview: prints(policy, "governance reconcile --base HEAD^", "service0"),
  };
}

function libraryOn({ policy, home, edited: [file] }, { presets }) {
  return {
    "library compile": call(home, 'await api.compile(await api.resolve("leaf"), { destDir: "new" })', file),
    "library status": call(home, 'await api.status("app")', file),
    "library renderConfig": call(policy, "await api.renderConfig()", `rule${presets - 1}`),
  };
}

/** A repo with a description to publish to `forge`. */
function describedRepo(forge) {
  const sections = {
    metadata: { description: "The policy.", topics: ["ci"] },
    publish: { about: { kind: "metadata", repos: ["primary"] } },
  };
  return writeFiles(newDirectory(), { ".stagefreight.yml": policyConfig(forge, { repos: {} }, sections) });
}

function actionsOn(project, { presets }, forge) {
  const lastRule = `rule${presets - 1}`;
  return {
    "action render-config": action("actions/render-config.js", project, lastRule),
    "action resolve-presets": action("actions/resolve-presets.js", project, lastRule),
    "action lock-drift": action("actions/lock-drift.js", project, "shared.git", { INPUT_PATH: "pinned" }),
    "action publish-metadata": action(
      "actions/publish-metadata.js",
      { url: forge.url, policy: describedRepo(forge) },
      "description",
      { HUB_TOKEN: forge.token, "INPUT_DRY-RUN": "true" },
    ),
    "action reconcile-dry-run": action("actions/reconcile-dry-run.js", project, "service0"),
    "action update-satellite": undone(action("actions/update-satellite.js", project, "service0"), project),
    "root action": undone(action("action.js", project, "service0"), project),
  };
}

export async function run() {
  const forge = await githubForge();
  forge.createRepos(["acme/policy"]);
  await printJobs("Command", SIZES, async (size) => {
    const project = await createProject(size);
    return { ...commandsOn(project, size), ...libraryOn(project, size), ...actionsOn(project, size, forge) };
  });
  forge.stop();
}
