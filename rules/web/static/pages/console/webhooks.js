// Where results are posted: the Keeper adds, tests and removes webhooks, and sees which are failing.

import { openDialog, repeatWhileOpen, twoTapButton } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { act, LatestAnswer, request } from "../../lib/request.js";
import {
  button,
  form,
  labelled,
  menu,
  note,
  row,
  submitButton,
  textBox,
  warning,
} from "../../lib/widgets.js";
import { counted } from "../../lib/words.js";

const REFRESH_MS = 2000;
const FORMATS = { discord: "Discord", json: "JSON" };
const TELLS = { results: "results", everything: "everything that is announced" };

/** Lists the webhooks, and adds, tests and removes them. */
class WebhookPanel {
  webhooks = new LatestAnswer(() => request("GET /webhooks"));
  looks = 0; // Raising it fetches the list again.
  /** @type {Required<Sent.WebhookRequest>} */
  draft = { url: "", format: null, tell: "results" };
  /** @type {Map<string, string>} */
  tests = new Map();

  /** @param {() => Promise<unknown>} work */
  change(work) {
    return act(() => work().finally(() => this.looks++));
  }

  /** @param {string} webhook */
  async test(webhook) {
    this.tests.set(webhook, "Testing…");
    try {
      await request("POST /webhooks/{webhook}/test", { params: { webhook } });
      this.tests.set(webhook, "The test arrived.");
    } catch (fault) {
      this.tests.delete(webhook);
      throw fault;
    }
  }

  /** @param {Api.WebhookRow} webhook */
  webhookView({ id, name, format, tell, in_settings, trouble, left_out }) {
    const remove = () => request("DELETE /webhooks/{webhook}", { params: { webhook: id } });
    return el(
      "div.stack.tight",
      { key: id },
      el("h3", {}, name),
      note(`${FORMATS[format]}: ${TELLS[tell]}.`, in_settings && " It is in the settings file."),
      warning(trouble && `${trouble} Its results are kept until it works.`),
      warning(left_out > 0 && `Its server would not take ${counted(left_out, "message")}.`),
      row(
        button("Test", () => this.change(() => this.test(id)), { "aria-label": `Test ${name}` }),
        !in_settings && twoTapButton("Remove", () => this.change(remove), name, id),
      ),
      el("p.note", { role: "status" }, this.tests.get(id)),
    );
  }

  formView() {
    const { draft } = this;
    const add = async () => {
      await request("POST /webhooks", { body: draft });
      draft.url = "";
    };
    /** @type {["discord" | "json" | null, string][]} */
    const formats = [
      [null, "To suit the address"],
      ["discord", FORMATS.discord],
      ["json", FORMATS.json],
    ];
    /** @type {["results" | "everything", string][]} */
    const tells = [
      ["results", "Results"],
      ["everything", "Everything that is announced"],
    ];
    return form(
      () => this.change(add),
      labelled(
        "Address",
        textBox(draft.url, (typed) => (draft.url = typed), { required: true, autocomplete: "off" }),
        "In Discord it is under the channel’s Integrations. It is not shown again.",
      ),
      labelled(
        "Format",
        menu(formats, draft.format, (chosen) => (draft.format = chosen)),
      ),
      labelled(
        "Tell it",
        menu(tells, draft.tell, (chosen) => (draft.tell = chosen)),
      ),
      submitButton("Add the webhook"),
    );
  }

  view() {
    const { value, error } = this.webhooks.to(null, this.looks);
    return [
      warning(error),
      value?.map((webhook) => this.webhookView(webhook)),
      el("h3", {}, "Post results to Discord, or to a server"),
      this.formView(),
    ];
  }
}

export function openWebhooks() {
  const panel = new WebhookPanel();
  openDialog("Webhooks", () => panel.view());
  repeatWhileOpen(REFRESH_MS, () => panel.looks++);
}
