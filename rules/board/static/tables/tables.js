import { $, el, fill } from "../shared/dom.js";

const tables = await (await fetch("/tables")).json();
fill(
  $("nav"),
  tables.map((table) => el("a.button", { href: `/t/${table}/` }, table)),
);
