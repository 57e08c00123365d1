// What the module is told: where the table is, and who is throwing.

/** @param {"address" | "token" | "seat"} key */
export const setting = (key) => game.settings?.get("slamcup", key).trim() ?? "";

export function registerSettings() {
  const text = { type: String, default: "", config: true };
  game.settings?.register("slamcup", "address", {
    ...text,
    scope: "world",
    name: "The table’s address",
    hint: "The Stage link that Slamcup prints. Every player can read this, so never give the Keeper’s link.",
  });
  game.settings?.register("slamcup", "token", {
    ...text,
    scope: "world",
    name: "Token",
    hint: `Make one in Slamcup’s console, under Seats, Access. Allow the site ${location.origin} there too.`,
  });
  game.settings?.register("slamcup", "seat", {
    ...text,
    scope: "client",
    name: "Your seat",
    hint: "A seat such as north/red, or your name in Slamcup. If empty, it is your character’s name.",
  });
  game.settings?.register("slamcup", "shown", {
    type: Boolean,
    default: false,
    config: true,
    scope: "client",
    name: "Show my rolls on Slamcup’s stage",
    hint: "They also go to its webhooks. While your chat is public, even a /gmroll or a /selfroll is shown.",
  });
}

/** Who is to throw, as the table's interface takes it. */
export function thrower() {
  const [given, own] = [setting("seat"), game.user?.character?.name ?? game.user?.name];
  return given.includes("/") ? { seat: given.toLowerCase() } : { player: given || own };
}

/**
 * Whether to keep a roll off Slamcup's stage and webhooks. Foundry does not say who will see a roll until it
 * has been made, so it is hidden unless its player has asked for theirs to be shown, and their chat is public.
 */
export function isPrivate() {
  // Version 14 has `messageMode` in place of `rollMode`.
  const key = [...(game.settings?.settings.keys() ?? [])].map(String).includes("core.messageMode")
    ? "messageMode"
    : "rollMode";
  const mode = game.settings?.get("core", /** @type {"rollMode"} */ (key));
  return !(game.settings?.get("slamcup", "shown") && ["publicroll", "public", "ic"].includes(String(mode)));
}
