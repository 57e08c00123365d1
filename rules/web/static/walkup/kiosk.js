// The stage with a sign-up desk under it, for people who have no phone.

import { $ } from "../common/dom.js";
import { Feed, TABLE } from "../common/feed.js";
import { act, api, complaintView } from "../controls/api.js";
import { askView } from "../controls/asks.js";
import { drawWith, el, patch, refresh } from "../controls/view.js";
import { form, submitButton, textBox } from "../controls/widgets.js";

const feed = new Feed();
let lobby = null;
let name = "";
let joined = null;

const send = (command) => act(() => api("POST", "kiosk/command", command));

const join = () =>
  act(async () => {
    joined = (await api("POST", "kiosk/place", { name })).who;
    name = $("input").value = "";
  });

function draw() {
  const seats = lobby?.up.filter((it) => it.phoneless).map((it) => it.seat) ?? [];
  const asks =
    feed.state?.duel?.asks.filter((asking) => asking.by !== "cup" && seats.includes(asking.seat)) ?? [];
  patch(
    $("#prompts"),
    complaintView(),
    asks.map((asking) => askView(asking, send, { keeper: false })),
  );
  const place = lobby?.queue.findIndex(({ who }) => who === joined) ?? -1;
  patch(
    $("#desk"),
    form(
      join,
      el(
        "label",
        {},
        "No phone? Your name ",
        textBox(name, (typed) => (name = typed), { autocomplete: "off" }),
      ),
      submitButton("Join the queue", { disabled: !lobby?.open }),
      el("p", { role: "status" }, place >= 0 && `${lobby.queue[place].name} is number ${place + 1}.`),
    ),
  );
}

$("iframe").src = TABLE;
feed.on("lobby", (latest) => (lobby = latest)).on("batch", refresh);
drawWith(draw);
