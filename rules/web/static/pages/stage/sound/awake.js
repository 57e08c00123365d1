// Keeps the screen on, since a sleeping screen is a silent one.

let wanted = false;
/** @type {WakeLockSentinel | null} */
let lock = null;
/** @type {HTMLVideoElement | undefined} */
let film;

/**
 * Call this inside a tap.
 * @param {boolean} on
 */
export function stayAwake(on) {
  wanted = on;
  renew();
}

async function renew() {
  const on = wanted && !document.hidden;
  if (navigator.wakeLock) {
    lock?.release();
    lock = on ? await navigator.wakeLock.request("screen").catch(() => null) : null;
  } else if (on) {
    film ??= blankFilm();
    await film.play().catch(() => null);
  } else {
    film?.pause();
  }
}

/** Wake locks need HTTPS, which a table's network lacks. Browsers also stay awake for a film with sound. */
function blankFilm() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
  const stream = canvas.captureStream();
  stream.addTrack(new AudioContext().createMediaStreamDestination().stream.getAudioTracks()[0]);
  const paint = () => canvas.getContext("2d")?.fillRect(0, 0, 2, 2);
  paint();
  setInterval(paint, 1000);
  const video = Object.assign(document.createElement("video"), {
    className: "unseen",
    playsInline: true,
    srcObject: stream,
  });
  video.setAttribute("aria-hidden", "true");
  return document.body.appendChild(video);
}

// A browser drops the lock whenever the page is hidden.
document.addEventListener("visibilitychange", renew);
