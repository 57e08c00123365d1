// The front page of a server with several tables.

import { el, showPage } from "../../lib/render.js";
import { act, complaintView, request } from "../../lib/request.js";

const tables = await act(() => request("GET /tables"));

showPage(() =>
  el(
    "main",
    null,
    el("h1", null, "Pick a table"),
    complaintView(),
    el(
      "nav",
      { "aria-label": "Tables" },
      tables?.map((table) => el("a.button", { href: `/t/${table}/` }, table)),
    ),
  ),
);
