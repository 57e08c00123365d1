// A QR code, with what a phone needs to follow it. Every page that shows one uses this, and lib/qr.css.

import { classes, el } from "./render.js";
import { LatestAnswer, request } from "./request.js";

const ANDROID = "Android opens nothing? Tap “no internet” and stay on this Wi-Fi, or turn mobile data off.";
const ANDROID_BRIEFLY = "Android: turn mobile data off";

const wifi = new LatestAnswer(() => request("GET /wifi"));

/** @param {string} name */
const wifiView = (name) =>
  el(
    "div.wifi",
    {},
    el("img", { src: "/wifi.svg", alt: "A QR code that joins the Wi-Fi" }),
    el("p", {}, "First join the network ", el("b", {}, name), "."),
  );

/**
 * `href` makes the code a link, since a phone cannot scan its own screen. `brief` is for a corner.
 * @param {string} src
 * @param {string} alt
 * @param {{ href?: string, brief?: boolean }} [options]
 */
export function qrView(src, alt, { href, brief } = {}) {
  const { needed, name } = wifi.to(null).value ?? {};
  const code = el("img.code", { src, alt });
  return el(
    "div.qr",
    { class: classes({ "with-wifi": name }) },
    !brief && name && wifiView(name),
    href ? el("a", { href }, code) : code,
    needed && el("p.android", {}, brief ? ANDROID_BRIEFLY : ANDROID),
  );
}
