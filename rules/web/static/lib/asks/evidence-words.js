// Words for what stands behind an answer, which the console and the stage share.

export const SOURCES = {
  cups: "timed by the cups",
  camera: "read by the camera",
  confirmed: "confirmed",
  typed: "entered by hand",
  referee: "by the referee",
  timeout: "by the referee, after a wait",
  corrected: "corrected",
};

/**
 * Why a draw was called though its bounds overlap, if they do.
 * @param {Api.Verdict} verdict
 */
export function overlapWords({ first, slams, false_starts }) {
  const leader = slams.find(({ who }) => who === first);
  const near = slams.find(
    (slam) =>
      leader && slam !== leader && !false_starts.includes(slam.who) && slam.earliest_ms <= leader.latest_ms,
  );
  if (!near) return null;
  return `These bounds overlap, but one clock timed both ${first} and ${near.who}. Whatever it is out by moves both slams alike, so their order is sure.`;
}
