process.once("beforeExit", () => process.exit());
require("../index.js").hosts.github().then((host) => host.main("audit-fleet"));
