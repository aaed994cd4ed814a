// The entry of the one bundle that the CLI, the actions, the components and the library share.

export * as library from "./index.js";

export const hosts = {
  cli: () => import("./hosts/cli/main.js"),
  github: () => import("./hosts/github/main.js"),
  gitlab: () => import("./hosts/gitlab/main.js"),
};
