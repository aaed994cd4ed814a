#!/usr/bin/env node
require("./index.js").hosts.cli().then((host) => host.main("1.0.0"));
