import pytest

from vision.dice import TEN, top_value


@pytest.mark.parametrize(
    ("kind", "face", "top"),
    [
        ("d10", 2, 7),
        ("d10", 9, 0),
        ("d100", 90, 0),
        ("d100", 30, 60),
        ("d6", 1, 6),
        ("d12", 12, 1),
        ("d20", 8, 13),
        ("d4", 3, 3),
    ],
)
def test_the_result_is_the_opposite_face(kind, face, top):
    assert top_value(kind, face) == top


@pytest.mark.parametrize(("kind", "face"), [("d8", 3), ("d10", TEN)])
def test_no_result_is_guessed_where_makers_differ(kind, face):
    assert top_value(kind, face) is None
