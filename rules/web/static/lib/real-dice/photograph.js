// Answers a throw with a photograph. A file input opens a phone's camera on plain HTTP too.

import { el } from "../render.js";
import { act, request } from "../request.js";

const LONGEST_PX = 2000;
const QUALITY = 0.9;

/** @typedef {"POST keeper/photo" | "POST cup/photo" | "POST kiosk/photo"} PhotoRoute */

/** @type {Set<string>} The asks whose photographs are on their way. */
const sending = new Set();

/**
 * A JPEG of the pixels alone, upright, and with no side longer than `longest`.
 * @param {CanvasImageSource} source
 * @param {number} width
 * @param {number} height
 * @param {number} longest
 * @returns {Promise<Blob | null>}
 */
export function jpegOf(source, width, height, longest) {
  const scale = Math.min(1, longest / Math.max(width, height));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.round(width * scale), Math.round(height * scale)];
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (pen) pen.imageSmoothingQuality = "high";
  pen?.drawImage(source, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
}

/**
 * What this browser cannot open, such as HEIC in Chrome, goes as it is for the table to open.
 * @param {File} file
 */
async function shrunk(file) {
  const image = new Image();
  const opened = new Promise((resolve) => {
    image.onload = () => resolve(true);
    image.onerror = () => resolve(false);
  });
  image.src = URL.createObjectURL(file);
  const jpeg = (await opened) && (await jpegOf(image, image.naturalWidth, image.naturalHeight, LONGEST_PX));
  URL.revokeObjectURL(image.src);
  return jpeg || file;
}

/**
 * `opening` is called as the camera opens, so that the referee goes on waiting.
 * @param {Api.Asking} asking
 * @param {PhotoRoute} route
 * @param {() => unknown} opening
 */
export function photographButton({ id: ask, picture }, route, opening) {
  /** @param {{ currentTarget: HTMLInputElement }} event */
  async function onChange({ currentTarget: input }) {
    const file = input.files?.[0];
    if (!file) return;
    sending.add(ask);
    await act(async () => {
      try {
        await request(route, { params: { ask }, file: await shrunk(file) });
      } finally {
        sending.delete(ask);
        input.value = ""; // Or choosing that file again would be no change.
      }
    });
  }
  const words = sending.has(ask) ? "Reading the dice…" : picture ? "Photograph again" : "Photograph the dice";
  return el(
    "label.button.photograph",
    { class: picture ? undefined : "primary" },
    el("input.unseen", {
      type: "file",
      accept: "image/*",
      capture: "environment",
      disabled: sending.has(ask),
      onClick: opening,
      onChange,
    }),
    words,
  );
}
