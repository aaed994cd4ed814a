import type { Command } from "./command.js";
import { configCommands } from "./config.js";
import { directoryCommands } from "./directory.js";
import { doctorCommand } from "./doctor.js";
import { fleetCommands } from "./fleet.js";
import { initCommand } from "./init.js";
import { layerCommands } from "./layers.js";
import { lockCommand } from "./lock.js";
import { metadataCommands } from "./metadata.js";
import { refluxCommands } from "./reflux.js";

/** Every command, under the headings of `--help` and the reference. */
export const commandGroups: Record<string, Command[]> = {
  "Govern a fleet": [initCommand, doctorCommand, ...fleetCommands],
  "Read the config": configCommands,
  "Publish metadata": metadataCommands,
  "Keep a directory in step": directoryCommands,
  "Move edits upstream": refluxCommands,
  "Inspect layers": layerCommands,
  "Pin remote layers": [lockCommand],
};

export const commands = Object.values(commandGroups).flat();
