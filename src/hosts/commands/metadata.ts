import { jobEvent } from "../job/detect.js";
import { common, defineCommand, parseAssignments } from "./command.js";

const options = { path: common.path, "dry-run": common["dry-run"] };
const loadViews = () => import("../../report/views/metadata.js");

const publishCommand = defineCommand({
  name: "metadata publish",
  summary: "Show the repo's description, topics, website and README on its forges and registries",
  options,
  examples: ["stagefreight metadata publish --dry-run", "stagefreight metadata publish"],
  async run(_, { path, "dry-run": dryRun }, context) {
    const { publishMetadata } = await import("../../operations/metadata/publish.js");
    const { publishView } = await loadViews();
    return publishView(await publishMetadata({ path, dryRun, event: jobEvent(context) }, context));
  },
});

const badgesCommand = defineCommand({
  name: "metadata badges",
  summary: "Draw SVG badges from the repo's facts",
  options: {
    ...options,
    output: { type: "string", value: "dir", help: "Where in the repo to put them. Default: .stagefreight/badges." },
    badge: { type: "list", value: "label=text", help: "Draw one more badge. Its text may hold facts." },
  },
  examples: ["stagefreight metadata badges", 'stagefreight metadata badges --badge "since={project.since}"'],
  async run(_, { path, output, badge, "dry-run": dryRun }, context) {
    const badges = parseAssignments(badge, "--badge");
    const { drawBadges } = await import("../../operations/metadata/badges.js");
    const { badgesView } = await loadViews();
    return badgesView(await drawBadges({ path, output, badges, dryRun }, context));
  },
});

export const metadataCommands = [publishCommand, badgesCommand];
