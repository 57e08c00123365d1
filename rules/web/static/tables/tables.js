import { $, el, fill } from "../common/dom.js";

const tables = await (await fetch("/tables")).json();
fill(
  $("nav"),
  tables.map((table) => el("a.button", { href: `/t/${table}/` }, table)),
);
