"""What is said, by whom, and how the loudspeaker keeps up."""

import asyncio
import io
import re
import sys
import wave
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import pytest

import rules.games
from rules.announcer import lines, sounds, synthesis
from rules.announcer.cues import Announcer, Cue
from rules.announcer.service import AnnouncerSetup, TableAnnouncer
from rules.announcer.speaker import Speaker
from rules.announcer.turns import Rank, SoundClaim, SoundTurns
from rules.errors import RulesError
from rules.referee import announcements
from rules.referee.commands import Correct, Start
from rules.wire.public import Announcement
from support.served import Venue
from support.table import Saloon


def told(kind, text="Plain words.", game="draw", **data):
    return Announcement(id="1", duel="d", game=game, kind=kind, text=text, data=data)


def announcer(own=None, **say_as):
    return Announcer(lines.load(own), say_as, Random(1))


def test_lines_vary_and_never_repeat_at_once():
    calling = announcer()
    said = [calling.cue(told("first", who="Gary")).caption for _ in range(30)]
    assert len(set(said)) >= 3
    assert all("Gary" in line for line in said)
    assert all(one != other for one, other in pairwise(said))


def test_every_shipped_line_is_for_a_kind_that_is_announced():
    sources = [Path(announcements.__file__), *Path(rules.games.__file__).parent.rglob("*.py")]
    kinds = {
        kind for source in sources for kind in re.findall(r'Event\(\s*"(\w+)"', source.read_text("utf-8"))
    }
    assert {line.on for line in lines.load(None)} - kinds == {"undo", "correction"}


def test_an_event_with_no_line_is_said_in_its_own_words():
    cue = announcer().cue(told("stampede", "The cattle are loose."))
    assert (cue.caption, cue.pace, cue.sound) == ("The cattle are loose.", "main", None)


def test_a_line_is_skipped_if_it_needs_what_the_event_lacks():
    calling = announcer()
    shot = told("shot", by="Ed", at="Gary", count=None, result="miss", simultaneous=False)
    cues = [calling.cue(shot) for _ in range(30)]
    assert not any(cue.caption.startswith("On ") for cue in cues)
    assert {cue.sound for cue in cues} == {"ricochet"}


def test_the_winner_is_not_spoken_twice():
    calling = announcer()
    assert [calling.cue(told(kind, "Ed wins.")).pace for kind in ("result", "over")] == ["main", "quiet"]


def test_the_keepers_own_lines_win_and_keep_the_shipped_sound(tmp_path):
    own = tmp_path / "lines.toml"
    own.write_text(
        '[[line]]\r\non = "First"\r\ngame = "cold"\r\nsay = ["¡Olé, {who}!"]\r\n', "utf-8-sig", newline=""
    )
    cue = announcer(own).cue(told("first", game="cold", who="Ed"))
    assert (cue.caption, cue.pace, cue.sound) == ("¡Olé, Ed!", "now", "slam")
    assert "Olé" not in announcer(own).cue(told("first", who="Ed")).caption


def test_a_line_for_draw_is_said_in_the_cold_unless_that_has_its_own(tmp_path):
    own = tmp_path / "lines.toml"
    written = [("first", "draw", "Quick."), ("bell", "draw", "Ding."), ("bell", "cold", "Brr.")]
    own.write_text("".join(f'[[line]]\non = "{a}"\ngame = "{b}"\nsay = ["{c}"]\n' for a, b, c in written))
    cue = announcer(own).cue
    assert [cue(told(kind, game="cold")).caption for kind in ("first", "bell")] == ["Quick.", "Brr."]
    assert cue(told("bell", game="draw")).caption == "Ding."
    for other in ("d20", "one-since-removed"):
        assert cue(told("first", game=other)).caption != "Quick."


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "Cannot read"),
        (b"[[line]\n", "not valid TOML"),
        (b"# \x81\x8d", "not text"),
        (b'[[line]]\non = "first"\nsays = ["x"]', "line 1 says: not a known key"),
        (b'[[line]]\non = "first"\nsound = "kazoo"', "line 1 sound"),
    ],
)
def test_a_bad_file_of_lines_is_named(tmp_path, content, complaint):
    own = tmp_path / "lines.toml"
    if content:
        own.write_bytes(content)
    with pytest.raises(RulesError, match=complaint):
        lines.load(own)


def test_names_are_pronounced_in_speech_and_spelt_in_captions():
    cue = announcer(**{"Siobhan": "Shiv-awn", "Ed": "Eddy", "Ed Jr.": "Junior"}).cue(
        told("any", "SIOBHAN wounded Ed Jr. and Ed.")
    )
    assert cue.speech == "Shiv-awn wounded Junior and Eddy."
    assert cue.caption == "SIOBHAN wounded Ed Jr. and Ed."


def test_a_name_stays_text():
    name = r"<speak>[[rate 9]] {text} \1"
    cue = announcer().cue(told("first", who=name))
    assert name in cue.caption
    assert "{text} \\1" in cue.speech
    assert not set("<>[]") & set(cue.speech)


def test_one_screen_makes_the_sound():
    turns, speaking = SoundTurns(speak=True), {}

    def claim(socket, rank=Rank.STAGE, screen=None):
        made = SoundClaim(screen or socket, rank, lambda turn: speaking.update({socket: turn.yours}))
        turns.claim(made)
        return made

    def heard():
        return [socket for socket, yours in speaking.items() if yours]

    claim("player", Rank.PLAYER)
    dead = claim("television")
    claim("spectator")
    assert heard() == ["television"]
    claim("reconnected", screen="television")
    turns.release(dead)
    assert heard() == ["reconnected"]
    keeper = claim("keeper", Rank.KEEPER)
    assert heard() == ["keeper"]
    turns.release(keeper)
    del speaking["keeper"]
    assert heard() == ["reconnected"]


@pytest.mark.parametrize("sound", sounds.SOUNDS)
def test_each_sounds_file_is_what_its_recipe_makes(sound):
    made = synthesis.as_wav(synthesis.RECIPES[sound]())
    assert np.allclose(np.frombuffer(sounds.wav(sound), "<i2"), np.frombuffer(made, "<i2"), rtol=0, atol=1)


@pytest.mark.parametrize("sound", sounds.SOUNDS)
def test_a_sound_starts_at_once_and_dies_away(sound):
    with wave.open(io.BytesIO(sounds.wav(sound))) as reader:
        level = np.abs(np.frombuffer(reader.readframes(reader.getnframes()), "<i2").astype(int))
    assert level[: reader.getframerate() // 100].max() > 5000
    assert level.max() < 32_767
    assert level[-20:].max() < 100


def spoken(tmp_path, *cues, **options):
    """What reaches a loudspeaker that is a file, if these come in one burst."""
    heard = tmp_path / "heard"
    heard.touch()
    player = (
        sys.executable,
        "-Sc",
        "import sys; open(sys.argv[1], 'ab').write(sys.stdin.buffer.read())",
        heard,
    )

    async def run():
        speaker = Speaker(str.encode, player, **options)
        for words, pace, sound in cues:
            speaker.say(Cue(id="1", caption=words, speech=words, pace=pace, sound=sound))
        while not heard.read_bytes().endswith(b"."):
            await asyncio.sleep(0.01)
        await speaker.close()

    asyncio.run(run())
    return heard.read_bytes()


@pytest.mark.parametrize(("stale_s", "heard"), [(100, b"totals miss hit wins."), (-1, b"hit wins.")])
def test_the_loudspeaker_drops_asides_and_what_is_stale(tmp_path, stale_s, heard):
    burst = [(words, "main", None) for words in ("totals ", "miss ", "hit ")]
    rest = [("takes nine ", "aside", None), ("shows 47 ", "quiet", None), ("wins.", "main", None)]
    assert spoken(tmp_path, *burst, *rest, stale_s=stale_s) == heard


def test_a_public_roll_is_spoken_once_and_never_in_a_facedown():
    saloon, cues = Saloon(), []
    table = TableAnnouncer(AnnouncerSetup(lines.load(None), {}, (), None), cues.append, None)

    def heard_after(*commands):
        ids = [saloon.command(command) for command in commands]
        del cues[:]
        for message in saloon.published:
            table.hear(message)
        del saloon.published[:]
        return ids, [(cue.pace, cue.speech) for cue in cues if not cue.id]

    roll = Start(game="roll", setup={"name": "Ann", "dice": "1d2+9"})
    (first, _), said = heard_after(roll, roll.model_copy(update={"game": "hidden-roll"}))
    (answer,) = saloon.rolls[0].answers
    assert said == [("main", f"Ann rolls {9 + answer.value[0]} on 1d2+9.")]
    _, said = heard_after(Correct(duel=first, key="throw", value=[3 - answer.value[0]]))
    assert said == [("now", f"Correction. Ann rolls {12 - answer.value[0]} on 1d2+9.")]
    red, blue = saloon.start()
    saloon.wait()
    assert (saloon.duel.phase, heard_after(roll)[1]) == ("facedown", [])
    saloon.outdraw(red, blue)
    assert [pace for pace, _ in heard_after(roll)[1]] == ["aside"]


def test_the_bell_cuts_in(tmp_path):
    heard = spoken(tmp_path, ("steady ", "main", None), ("draw.", "now", "bell"))
    assert heard == sounds.wav("bell") + b"draw."


@pytest.mark.parametrize(
    ("setting", "complaint"), [("voice", "A Piper voice is a .onnx file"), ("music", "There is no music in")]
)
def test_a_wrong_voice_or_music_is_named(tmp_path, setting, complaint):
    with pytest.raises(RulesError, match=complaint), Venue(tmp_path, **{setting: tmp_path}):
        pass


def test_a_table_on_a_new_machine_starts_without_its_missing_files_and_says_so(tmp_path, caplog):
    with Venue(tmp_path, **{setting: tmp_path / f"no-{setting}" for setting in ("lines", "music", "voice")}):
        assert all(
            f"no-{setting}, which is missing" in caplog.text for setting in ("lines", "music", "voice")
        )
