from datetime import datetime
from zoneinfo import ZoneInfo

from tzlocal.windows_tz import win_tz

from program import batch

SEASONS = ["2026-01-15T12:00:00+00:00", "2026-07-15T12:00:00+00:00"]


def test_every_windows_name_has_the_offsets_that_tzlocal_gives_it():
    cases = [(name, at) for name in win_tz for at in SEASONS]
    results = batch([{"op": "now", "time_zone": name, "as_of": at} for name, at in cases])

    assert len(cases) > 200
    for (name, at), result in zip(cases, results, strict=True):
        expected = datetime.fromisoformat(at).astimezone(ZoneInfo(win_tz[name]))
        assert result.get("utc_offset") == expected.isoformat()[-6:], name
