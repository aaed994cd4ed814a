#!/usr/bin/env node
process.once("beforeExit", () => process.exit());
require("./index.js").hosts.cli().then((host) => host.main("1.0.0"));
