require("./index.js").hosts.github().then((host) => host.main("reconcile"));
