// The stage with a sign-up form under it, for people who have no phone.

import { askView } from "../../lib/asks/ask.js";
import { watch } from "../../lib/feed.js";
import { el, showPage } from "../../lib/render.js";
import { act, complaintView, request } from "../../lib/request.js";
import { form, stageFrame, submitButton, textBox } from "../../lib/widgets.js";

/** @import { SendAnswer } from "../../lib/asks/ask.js" */

const feed = watch();
let name = "";
let joined = "";

/** @type {SendAnswer} */
const send = (body) => act(() => request("POST kiosk/command", { body }));

const join = () =>
  act(async () => {
    joined = (await request("POST kiosk/place", { body: { name } })).who ?? "";
    name = "";
  });

function signUpView() {
  const { open, queue = [] } = feed.latest.lobby ?? {};
  const place = queue.findIndex(({ who }) => who === joined);
  return form(
    join,
    el(
      "label",
      {},
      "No phone? Your name ",
      textBox(name, (typed) => (name = typed), { autocomplete: "off" }),
    ),
    submitButton("Join the queue", { disabled: !open }),
    el("p", { role: "status" }, place >= 0 && `${queue[place].name} is number ${place + 1}.`),
  );
}

showPage(() => {
  const seats = feed.latest.lobby?.up.filter((it) => it.phoneless).map((it) => it.seat) ?? [];
  const asks = feed.duel?.asks.filter((asking) => asking.by !== "cup" && seats.includes(asking.seat)) ?? [];
  return el(
    "main",
    {},
    el("h1.unseen", {}, "Slamcup"),
    stageFrame(),
    el(
      "div.stack",
      { id: "prompts" },
      complaintView(),
      asks.map((asking) => askView(asking, send, { keeper: false })),
    ),
    el("div", { id: "sign-up" }, signUpView()),
  );
});
