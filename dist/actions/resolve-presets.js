require("../index.js").hosts.github().then((host) => host.main("resolve-presets"));
