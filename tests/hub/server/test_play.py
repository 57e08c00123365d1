"""`slamcup play`, from the command to a finished duel."""

import re
import subprocess
import sys

from playwright.sync_api import expect

from support.console import HOLD_MS, button


def test_someone_alone_at_a_laptop_duels_the_referee(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("SLAMCUP_DATA", str(tmp_path))
    (tmp_path / "slamcup.toml").write_text("[referee]\nwindow_s = 0.3\n")
    # With this seed one round settles it, and none has to be told before the next.
    command = ["play", "--no-browser", "--host", "127.0.0.1", "--port", "0", "--seed", "2"]
    with subprocess.Popen(
        [sys.executable, "-m", "hub", *command], stdout=subprocess.PIPE, text=True
    ) as table:
        try:
            page = visit(table.stdout.readline().split()[1], reduced_motion="reduce")
            expect(button(page, "Me against the referee")).to_be_focused()
            page.keyboard.press("Enter")
            cup = page.locator(".cup")
            while "Hold A" in cup.filter(has_text=re.compile("Hold A|Holster up")).inner_text():
                page.keyboard.down("a")
                expect(cup).to_contain_text("Let go to")
                page.wait_for_timeout(HOLD_MS)
                page.keyboard.up("a")
                expect(cup).to_contain_text("Tap A to lift")
                page.keyboard.press("a")
            expect(button(page, "Rematch R")).to_be_visible()
        finally:
            table.terminate()
        calls = table.communicate()[0]
    assert table.returncode == 0
    assert "Marshal Ada Thorne draws first!" in calls
    assert re.search(r" wins|Nobody is left", calls)
