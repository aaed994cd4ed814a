process.once("beforeExit", () => process.exit());
require("./index.js").hosts.gitlab().then((host) => host.main(process.argv[2]));
