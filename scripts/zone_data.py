"""Copies the tz database, which is in the public domain, from the package tzdata into data/zones.

pip install --upgrade tzdata && python scripts/zone_data.py
"""

from importlib.resources import files
from pathlib import Path

for name in ("tzdata.zi", "zone.tab"):
    text = (files("tzdata") / "zoneinfo" / name).read_bytes()
    (Path(__file__).parent.parent / "data/zones" / name).write_bytes(text)
