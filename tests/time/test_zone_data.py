"""The zone database is the newer of the one that is built in and the system's."""

import shutil
import subprocess
from datetime import datetime
from importlib.resources import files
from zoneinfo import ZoneInfo

import pytest

from gateway import asking, records
from program import ROOT, batch, nowline, result_of

SOURCE = (ROOT / "data/zones/tzdata.zi").read_text()
BUILT_IN = SOURCE.split()[2]
WINTER = "2027-01-15T20:00:00Z"


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Gives the machine a database of some version, in which Vancouver is eight hours behind."""

    def install(version):
        source = tmp_path / "tzdata.zi"
        source.write_text(
            f"# version {version}\nZ America/Vancouver -8 - PST\nL America/Vancouver Canada/Pacific\n"
        )
        subprocess.run(
            [shutil.which("zic") or "/usr/sbin/zic", "-bfat", "-d", tmp_path, source], check=True
        )
        # Newer systems have no file for an old name.
        (tmp_path / "Canada/Pacific").unlink()
        monkeypatch.setenv("TZDIR", str(tmp_path))
        monkeypatch.setenv("TZ", "UTC0")

    return install


@pytest.mark.parametrize(
    ("version", "used", "origin", "offset"),
    [
        ("2025b", BUILT_IN, "built_in", "-07:00"),
        ("unknown", BUILT_IN, "built_in", "-07:00"),
        ("2099a", "2099a", "system", "-08:00"),
    ],
)
def test_the_newer_is_used_and_named(version, used, origin, offset, system, serve):
    system(version)
    own = result_of("version")
    serve().chat(asking())

    assert result_of("now", "--tz=canada/pacific", "--now", WINTER)["utc_offset"] == offset
    assert (own["tzdata"], own["tzdata_from"], records()[0]["tzdata"]) == (used, origin, used)
    assert nowline("--version").stdout.split() == ["nowline", own["version"], "tzdata", used]


def test_every_zone_agrees_with_pythons_reader_on_a_machine_with_none(tmp_path, monkeypatch):
    monkeypatch.setenv("TZDIR", str(tmp_path))
    names = [
        line.split()[1] for line in SOURCE.splitlines() if line.startswith("Z ") and "/" in line
    ]
    instants = ["1975-07-01T00:00:00Z", "2026-07-01T00:00:00Z", WINTER, "2060-07-01T00:00:00Z"]
    cases = [(name, instant) for name in names for instant in instants]

    results = batch({"op": "now", "time_zone": name, "as_of": instant} for name, instant in cases)
    for (name, instant), result in zip(cases, results, strict=True):
        with (files("tzdata") / "zoneinfo" / name).open("rb") as file:
            expected = datetime.fromisoformat(instant).astimezone(ZoneInfo.from_file(file))
        assert result["utc_offset"] == expected.isoformat()[19:], (name, instant)
