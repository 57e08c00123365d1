// Who is let in: devices, programs' tokens and the sites that may use them. The Keeper can end any.

import { openDialog, twoTapButton } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { act, request } from "../../lib/request.js";
import { fold, form, labelled, note, submitButton, textBox } from "../../lib/widgets.js";
import { seatName } from "../../lib/words.js";

/** @import { Child } from "../../lib/render.js" */

const ROLES = {
  keeper: "Keeper",
  kiosk: "Kiosk",
  player: "Player",
  guest: "Guest",
  visitor: "Visitor",
  token: "Token",
};
const MOST_VISITORS = 100;

/** @param {number} unixTime */
const day = (unixTime) => new Date(unixTime * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @param {string} label @param {string} text @param {Child} [hint] */
const copyable = (label, text, hint) =>
  labelled(
    label,
    el("input", { type: "text", readonly: true, value: text, onFocus: (it) => it.currentTarget.select() }),
    hint,
  );

/** Lists the devices, tokens and sites that are let in, and ends them. */
class AccessPanel {
  /** @type {Api.AccessOverview | null} */
  overview = null;
  tokenName = "";
  newToken = "";
  newLink = "";
  origin = "";

  /** @param {() => Promise<unknown>} [work] */
  change(work) {
    return act(async () => {
      await work?.();
      this.overview = await request("GET keeper/access");
    });
  }

  /** @param {Api.SessionRow} session */
  sessionView({ id, role, table, seat, name, address, began, ends, mine }) {
    const title = role === "token" ? name : [ROLES[role], seat && seatName(seat)].filter(Boolean).join(", ");
    const device = role === "token" ? [] : [mine ? "This device" : name, address, table];
    const detail = [...device, `${day(began)} to ${day(ends)}`].filter(Boolean).join(" · ");
    const end = () => request("DELETE /access/sessions/{session}", { params: { session: id } });
    return el(
      "div.entry",
      { key: id },
      el("div", {}, el("b", {}, title), note(detail)),
      twoTapButton("End", () => this.change(end), `${title}, ${detail}`, id),
    );
  }

  /** @param {Api.SessionRow[]} sessions */
  devicesView(sessions) {
    const visitors = sessions.filter(({ role }) => role === "visitor");
    const renew = async () => (this.newLink = (await request("POST /access/key")).url);
    return [
      sessions.filter(({ role }) => role !== "visitor" && role !== "token").map((it) => this.sessionView(it)),
      visitors.length > 0 &&
        fold(
          `Visitors: ${visitors.length}`,
          visitors.slice(0, MOST_VISITORS).map((it) => this.sessionView(it)),
        ),
      el(
        "div.entry",
        {},
        note("Replacing the Keeper’s link ends every link and token, and every other Keeper and kiosk."),
        twoTapButton("Replace", () => this.change(renew), "the Keeper’s link"),
      ),
      this.newLink && copyable("The Keeper’s new link", this.newLink),
    ];
  }

  /** @param {Api.SessionRow[]} sessions */
  tokensView(sessions) {
    const make = async () => {
      this.newToken = (await request("POST /access/tokens", { body: { name: this.tokenName } })).token;
      this.tokenName = "";
    };
    const name = textBox(this.tokenName, (typed) => (this.tokenName = typed), {
      required: true,
      maxlength: 40,
      placeholder: "Foundry",
    });
    return [
      el("h3", {}, "Tokens for programs"),
      sessions.filter(({ role }) => role === "token").map((it) => this.sessionView(it)),
      this.newToken && copyable("The new token", this.newToken, "Copy it now. It is not shown again."),
      form(() => this.change(make), labelled("Program", name), submitButton("Make a token")),
    ];
  }

  /** @param {string[]} origins */
  originsView(origins) {
    const allow = async () => {
      await request("POST /access/origins", { body: { origin: this.origin } });
      this.origin = "";
    };
    /** @param {string} origin */
    const remove = (origin) => this.change(() => request("DELETE /access/origins", { params: { origin } }));
    const address = textBox(this.origin, (typed) => (this.origin = typed), {
      required: true,
      placeholder: "http://localhost:30000",
    });
    return [
      el("h3", {}, "Sites whose pages may use a token"),
      origins.map((it) =>
        el(
          "div.entry",
          { key: it },
          el("b", {}, it),
          twoTapButton("Remove", () => remove(it), it),
        ),
      ),
      form(() => this.change(allow), labelled("Site’s address", address), submitButton("Allow the site")),
    ];
  }

  view() {
    if (!this.overview) return null;
    const { sessions, origins, stage, overlay } = this.overview;
    return [
      this.overview.private && [
        el("h3", {}, "Invitations to watch"),
        copyable("The stage", stage),
        copyable("OBS overlay", overlay),
      ],
      el("h3", {}, "Devices"),
      this.devicesView(sessions),
      this.tokensView(sessions),
      this.originsView(origins),
    ];
  }
}

export function openAccess() {
  const panel = new AccessPanel();
  openDialog("Access", () => panel.view());
  return panel.change();
}
