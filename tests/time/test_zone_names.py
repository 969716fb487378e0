import shutil
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from tzlocal.windows_tz import win_tz

from program import batch, nowline

SEASONS = ["2026-01-15T12:00:00+00:00", "2026-07-15T12:00:00+00:00"]


def test_every_windows_name_has_the_offsets_that_tzlocal_gives_it():
    cases = [(name, at) for name in win_tz for at in SEASONS]
    results = batch([{"op": "now", "time_zone": name, "as_of": at} for name, at in cases])

    assert len(cases) > 200
    for (name, at), result in zip(cases, results, strict=True):
        expected = datetime.fromisoformat(at).astimezone(ZoneInfo(win_tz[name]))
        assert result.get("utc_offset") == expected.isoformat()[-6:], name


def test_an_old_name_needs_no_file_of_its_own(tmp_path, monkeypatch):
    (tmp_path / "Asia").mkdir()
    for name in ("tzdata.zi", "Asia/Kolkata"):
        shutil.copy(Path("/usr/share/zoneinfo") / name, tmp_path / name)
    monkeypatch.setenv("TZDIR", str(tmp_path))

    assert (
        "17:30:00 Asia/Calcutta" in nowline("now", "--tz=asia/calcutta", "--now", SEASONS[0]).stdout
    )
    monkeypatch.setenv("TZ", "Asia/Calcutta")
    assert "17:30:00" in nowline("now", "--now", SEASONS[0]).stdout
