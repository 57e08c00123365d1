// The last fight again, with its characters as they are now.

import { actAndClose, dialogOpener } from "../../lib/dialog.js";
import { attempt, request } from "../../lib/request.js";
import { button, note, primary } from "../../lib/widgets.js";

/** @import { ConsoleApp } from "./app.js" */

/** @param {ConsoleApp} app @param {string} duel @param {string} why */
function otherWaysView(app, duel, why) {
  /** @param {"healed" | "for-fun"} how */
  const again = (how) => () => actAndClose(() => request("POST keeper/rematch", { params: { how, duel } }));
  return [
    note(why),
    primary("As it began, just for fun", again("for-fun")),
    button("Heal and reload everyone first", again("healed")),
    button("Set up another fight", () => app.go("setup")),
  ];
}

/** @param {ConsoleApp} app */
export function rematch(app) {
  const shown = () => app.duel?.id ?? "";
  const [duel, open] = [shown(), dialogOpener()];
  return attempt(
    () => request("POST keeper/rematch", { params: { duel } }),
    (why) => shown() === duel && open("Not as they are", () => otherWaysView(app, duel, why)),
  );
}
