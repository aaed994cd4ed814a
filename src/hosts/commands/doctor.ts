import { common, defineCommand } from "./command.js";

export const doctorCommand = defineCommand({
  name: "doctor",
  summary: "Check git, the tokens and their rights on each forge and registry, and write nothing",
  options: {
    path: common.path,
    only: {
      type: "list",
      value: "glob",
      help: "Check every satellite whose id, location or `<stack>/<id>` matches. Default: a few of each forge.",
    },
  },
  examples: ["stagefreight doctor", "stagefreight doctor --only 'acme/api*'"],
  async run(_, options, context) {
    const { doctor } = await import("../../operations/doctor/doctor.js");
    const { doctorView } = await import("../../report/views/doctor.js");
    return doctorView(await doctor(options, context));
  },
});
