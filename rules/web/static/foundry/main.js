// Slamcup as one of Foundry's dice fulfilment methods. It uses Foundry's own window, as Pixels does, so it
// works beside other methods.

import { METHOD, SeatedRoll } from "./seated-roll.js";
import { registerSettings } from "./settings.js";

/** @type {Map<foundry.applications.dice.RollResolver.Any, SeatedRoll>} */
const open = new Map();

Hooks.once("init", () => {
  registerSettings();
  CONFIG.Dice.fulfillment.methods[METHOD] = {
    label: "Slamcup",
    icon: '<i class="fa-solid fa-dice"></i>',
    interactive: true,
    resolver: foundry.applications.dice.RollResolver,
  };
});

Hooks.on("renderRollResolver", (resolver) => {
  if (!open.has(resolver)) open.set(resolver, new SeatedRoll(resolver));
});

Hooks.on("closeRollResolver", (resolver) => {
  open.get(resolver)?.close();
  open.delete(resolver);
});

// Otherwise a reload would leave the seat waiting for dice that nobody wants.
addEventListener("pagehide", () => {
  for (const roll of open.values()) roll.close();
});
