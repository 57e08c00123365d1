import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from hub.errors import HubError
from hub.tools.capture.folder import CaptureFolder, cup_alone
from hub.tools.capture.labels import Label, kinds_in, labels_in
from hub.tools.capture.score import ReaderScore, score
from hub.tools.hardware_lock import hub_holds_the_rig
from rules.errors import RulesError
from support.decks import shared_reader
from support.workshop import view
from vision.dice import Die

FIRST_FORMAT = Path(__file__).parent / "samples/capture-1"


def throw(terminal, cup, tops, answer=""):
    terminal.see("Rattle and slam.")
    cup.hold(down=True, frame=view(*tops))
    terminal.see("Lift the cup")
    assert f"[{tops[0]:02} {tops[1]}]" not in terminal.screen
    cup.hold()
    terminal.answer(f"On top (d100 d10) [{tops[0]:02} {tops[1]}]:", answer)


def test_throws_are_confirmed_corrected_or_skipped_and_then_scored(shop):
    cup, path = shop.wired(17, camera=shop.camera()), shop.folder / "throws"
    shop.write_seats(red={"cup": {"contact_pin": 17}} | cup.camera.keys)
    with shop.at_the_terminal("capture", path) as terminal:
        throw(terminal, cup, (70, 3))
        cup.dead = ["contact"]
        throw(terminal, cup, (20, 5), "skip")
        throw(terminal, cup, (0, 8), "1 00")
        terminal.answer("a d100 has no 1; the order is d100 d10. On top (d100 d10) [00 8]:", "00, 1")
        throw(terminal, cup, (40, 4), "q")
        assert terminal.finish() == 0
    assert terminal.words.endswith(
        "Throws: 2 Dice: 4 Right: 3 (75.0%) Sure and right: 3 (75.0%) Sure and wrong: 1 (25.0%) "
        "Slams felt: 1 of 2 throws, and 1 in the traces Misread: 0002.png"
    )
    assert [it.corrected for _, it in CaptureFolder(path).throws()] == [False, True]
    assert str(shop.folder) not in (path / "throws/0001.json").read_text()


def test_a_seat_with_no_cup_adds_to_an_earlier_folder(shop):
    cup, path = shop.wired(17, camera=shop.camera()), shop.folder / "throws"
    shutil.copytree(FIRST_FORMAT, path)
    shop.write_seats(red=cup.camera.keys)
    cup.hold(down=True)
    with shop.at_the_terminal("capture", path, "--throws", 1) as terminal:
        terminal.see("Lift the cup.")
        cup.hold()
        throw(terminal, cup, (20, 5))
        assert terminal.finish() == 0
    assert "Throws: 2 Dice: 4 Right: 4" in terminal.words
    assert (path / "throws/0001.png").read_bytes() == (FIRST_FORMAT / "throws/0001.png").read_bytes()


def test_nothing_beyond_the_cup_is_kept():
    frame = view(70, 3)
    cup = shared_reader().survey(frame)
    rows, columns = np.ogrid[:480, :640]
    beyond = np.hypot(rows - cup.y, columns - cup.x) > 0.93 * cup.radius
    faces = np.where(
        beyond[..., None], np.random.default_rng(1).integers(0, 255, frame.shape, np.uint8), frame
    )
    assert len(np.unique(cup_alone(faces, cup)[beyond] @ [1, 256, 65536])) <= 3


def test_the_first_format_is_still_scored(shop, capsys):
    assert shop.slamcup("capture", FIRST_FORMAT, "--score", "--json") == 0
    total = json.loads(capsys.readouterr().out)
    assert (total["dice"], total["right"], total["slams_in_traces"]) == (2, 2, 1)


def test_a_missed_die_is_not_right_and_an_imagined_one_is_wrong():
    def die(top, sure=True):
        return Die("d6", 7 - top, top, 0, 0, 20, sure)

    total, fours = ReaderScore(), [Label(kind="d6", top=4)] * 2
    total.add("missed", fours, [die(4, sure=False)])
    total.add("imagined", fours, [die(4)] * 3)
    total.add("fine", fours, [die(4)] * 2)
    assert (total.dice, total.right, total.sure_and_right, total.sure_and_wrong) == (6, 5, 4, 1)
    assert total.misread == ["missed", "imagined"]


def test_dice_and_tops_as_people_type_them():
    assert kinds_in("D%, d10") == ["d100", "d10"]
    assert kinds_in("2d6+d20") == ["d6", "d6", "d20"]
    assert [it.top for it in labels_in(" 100,10 ", ["d100", "d10"])] == [0, 0]
    for dice in ("d8", "d7", "", "9d6"):
        with pytest.raises(HubError, match="--dice"):
            kinds_in(dice)


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("capture.json", '{"format": "slamcup-capture", "version": 2}', "Upgrade Slamcup"),
        ("capture.json", "[]", "not the file that"),
        ("throws/0001.json", "{", "0001.json is not JSON"),
        ("throws/0001.json", '{"dice": [{"kind": "d6", "top": 9}]}', "a d6 has no 9"),
    ],
)
def test_a_damaged_folder_is_refused_by_name(tmp_path, name, text, says):
    shutil.copytree(FIRST_FORMAT, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_text(text)
    with pytest.raises((HubError, RulesError), match=says):
        score(CaptureFolder(tmp_path))


def test_it_writes_nothing_where_it_cannot_work(shop, capsys):
    def refusal(*args):
        assert shop.slamcup("capture", *args) == 2
        return capsys.readouterr().err

    new = shop.folder / "new"
    assert "No seat has a camera" in refusal(new)
    shop.write_seats(red={"camera": {"device": "usb:0"}}, blue={"camera": {"device": "usb:1"}})
    assert "--seat red or --seat blue" in refusal(new)
    assert "no camera usb:0" in refusal(new, "--seat", "Red")
    assert "holds something else" in refusal(shop.data, "--seat", "red")
    assert "has no capture.json" in refusal(new, "--score")
    with hub_holds_the_rig():
        assert "A hub is running" in refusal(new, "--seat", "red")
    assert not new.exists()
