// The last fight again, with its characters as they are now.

import { closeDialog, openDialog } from "../../lib/dialog.js";
import { act, attempt, request } from "../../lib/request.js";
import { button, note, primary } from "../../lib/widgets.js";

/** @import { ConsoleApp } from "./app.js" */

/** @param {ConsoleApp} app @param {string} why */
function offerOtherWays(app, why) {
  /** @param {"healed" | "for-fun"} how */
  const again = (how) => () =>
    act(async () => {
      await request("POST keeper/rematch", { params: { how } });
      closeDialog();
    });
  openDialog("Not as they are", () => [
    note(why),
    primary("As it began, just for fun", again("for-fun")),
    button("Heal and reload everyone first", again("healed")),
    button("Set up another fight", () => app.go("setup")),
  ]);
}

/** @param {ConsoleApp} app */
export const rematch = (app) =>
  attempt(
    () => request("POST keeper/rematch"),
    (why) => offerOtherWays(app, why),
  );
