// The stage with a sign-up form under it, for people who have no phone.

import { askView } from "../../lib/asks/ask.js";
import { commandsTo } from "../../lib/asks/commands.js";
import { watch } from "../../lib/feed.js";
import { namesakeView } from "../../lib/hall/namesake.js";
import { classes, el, showPage } from "../../lib/render.js";
import { act, complaintView, request } from "../../lib/request.js";
import { button, form, stageFrame, submitButton, textBox, warning } from "../../lib/widgets.js";

const feed = watch();
let name = "";
let joined = "";
/** @type {Api.Namesake | null} */
let namesake = null;

const send = commandsTo("POST kiosk/command", feed);

/** @param {string} given */
const join = (given) =>
  act(async () => {
    joined = (await request("POST kiosk/place", { body: { name: given } })).who ?? "";
    [name, namesake] = ["", null];
  });

const signUp = () =>
  act(async () => {
    namesake = await request("GET kiosk/namesake", { params: { name } });
    if (!namesake) await join(name);
  });

/** What has become of whoever last signed up. @param {Api.Lobby} lobby */
function newsOf({ queue, match }) {
  const place = queue.findIndex(({ who }) => who === joined);
  if (place >= 0) return `${queue[place].name} is number ${place + 1}.`;
  const entrant = match.find((it) => it.who === joined && it.checked_in);
  return entrant && `${entrant.name} has checked in.`;
}

function signUpView() {
  const { lobby } = feed.latest;
  const usable = lobby?.open && lobby.cups > 0;
  const awaited = usable && lobby.between ? lobby.match.filter((it) => !it.checked_in) : [];
  return form(
    signUp,
    el(
      "label",
      {},
      "No phone? Your name ",
      textBox(name, (typed) => ([name, namesake] = [typed, null]), { autocomplete: "off" }),
    ),
    submitButton("Join the queue", { disabled: !usable || !name.trim() }),
    awaited.map((it) => button(`I am ${it.name}`, () => join(it.name), { key: it.who })),
    el(
      "p",
      { role: "status" },
      lobby?.open && (usable ? newsOf(lobby) : "No cup is working. Scan the code."),
    ),
  );
}

showPage(() => {
  const seats = feed.latest.lobby?.up.filter((it) => it.phoneless).map((it) => it.seat) ?? [];
  const asks = feed.duel?.asks.filter((asking) => asking.by !== "cup" && seats.includes(asking.seat)) ?? [];
  return el(
    "main",
    { class: classes({ "with-pads": asks.length }) },
    el("h1.unseen", {}, "Slamcup"),
    stageFrame(),
    el(
      "div.stack",
      { id: "notices" },
      warning(feed.refusal),
      complaintView(),
      namesake && namesakeView(namesake, join),
    ),
    el(
      "div.stack",
      { id: "prompts" },
      asks.map((asking) =>
        askView(asking, send, {
          feed,
          keeper: false,
          photo: "POST kiosk/photo",
          players: feed.duel?.players,
        }),
      ),
    ),
    el("div", { id: "sign-up" }, signUpView()),
  );
});
