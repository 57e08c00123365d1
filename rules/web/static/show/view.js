// The duel as far as the audience has been told it: the table's state, less the beats that are still waiting.

const RACING = ["readying", "facedown", "window", "stalled"];
const HARMS = ["wound", "shock", "casualty", "figure_lost"];

const same = (beat, event) => beat.kind === event.kind && beat.text === event.text;
const harmed = (event) => HARMS.includes(event.kind) && event.data.name;

/** `before` is the last view, whose cards stand until their wounds have been told. */
export function viewOf(feed, pacer, before) {
  const duel = feed.state?.duel;
  if (!duel) return null;
  const { waiting, current } = pacer;
  const untold = waiting.filter((beat) => duel.events.some((event) => same(beat, event)));
  const events = duel.events.slice(0, duel.events.length - untold.length);
  const unrolled = waiting.filter((beat) => beat.kind === "rolled").map((beat) => beat.data.key);
  const answers = duel.answers.filter((answer) => !unrolled.includes(answer.key));
  const racing =
    RACING.includes(duel.phase) && ![current, ...waiting].some((beat) => beat?.kind === "result");
  const raced = answers.findLastIndex((answer) => answer.race);
  const seats = new Map(feed.seats?.seats.map((seat) => [seat.id, seat]));
  const verdict = racing ? duel.verdict : (answers[raced]?.verdict ?? null);
  const cards = duel.scene.cards.map((card) =>
    toldCard(card, untold, events, before?.duel.id === duel.id && before),
  );
  return {
    duel,
    cards,
    sides: sidesOf(cards, duel.setup),
    phase: racing ? duel.phase : "telling",
    events,
    round: racing
      ? []
      : events.slice(
          Math.max(
            0,
            events.findLastIndex((event) => event.kind === "lineup"),
          ),
        ),
    race: racing ? duel.asks.find((ask) => ask.race)?.race : answers[raced]?.race,
    verdict,
    draw: racing ? drawSoFar(verdict) : answers[raced]?.value,
    throws: racing ? [] : answers.slice(raced + 1).filter((answer) => answer.throw),
    asks: untold.length ? [] : duel.asks.filter((ask) => !ask.race),
    outcome: untold.length ? null : duel.outcome,
    jumped: current?.kind === "false_start" && current.data.who,
    seatOf: (name) => seats.get(duel.players.find((player) => player.name === name)?.seat),
  };
}

function toldCard(card, untold, events, before) {
  const old = before && before.cards.find(({ name }) => name === card.name);
  if (!old || !untold.some((beat) => harmed(beat) === card.name)) return card;
  const last = events.at(-1);
  if (!last || harmed(last) !== card.name || !("max_hp" in last.data)) return old;
  const { hp, max_hp, state, out } = last.data;
  return { ...old, health: [hp, max_hp], state, out };
}

function drawSoFar(verdict) {
  if (!verdict) return undefined;
  const { first, false_starts, slams } = verdict;
  return {
    first,
    false_starts,
    slammed: slams.map(({ who }) => who).filter((who) => !false_starts.includes(who)),
  };
}

/** Left and right: by side where the set-up lists two, and otherwise half each. */
function sidesOf(cards, setup) {
  const side = new Map();
  for (const [key, list] of Object.entries(setup)) {
    for (const item of Array.isArray(list) ? list : [])
      side.set(item?.name ?? item, item?.name ? item.side : key);
  }
  // A game may reorder its cards, but nobody should cross the street.
  const place = ({ name }) => (side.has(name) ? [...side.keys()].indexOf(name) : side.size);
  const lineUp = [...cards].sort((one, other) => place(one) - place(other));
  const named = [...new Set(lineUp.map((card) => side.get(card.name)))];
  if (named.length === 2) return named.map((one) => lineUp.filter((card) => side.get(card.name) === one));
  const half = Math.ceil(cards.length / 2);
  return [lineUp.slice(0, half), lineUp.slice(half)];
}

/** Who is in the race and has not slammed. */
export function holders({ race, draw }) {
  const down = draw ? [...draw.slammed, ...draw.false_starts] : [];
  return (race?.throws ?? []).map(({ who }) => who).filter((who) => !down.includes(who));
}
