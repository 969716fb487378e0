"""Writes data/zones/windows.toml from CLDR's windowsZones.json, which the npm package cldr-core has.

python3 scripts/windows_zones.py node_modules/cldr-core/supplemental/windowsZones.json
"""

import json
import sys
from pathlib import Path

HEADING = """# The zone that each Windows name stands for, from Unicode CLDR (Unicode License v3).
# scripts/windows_zones.py writes this file.
"""


def main(source: str) -> None:
    lines = Path("/usr/share/zoneinfo/tzdata.zi").read_text().splitlines()
    # CLDR keeps old names, such as Asia/Calcutta.
    current = {
        name: target for _, target, name in (one.split() for one in lines if one[:2] == "L ")
    }
    table = json.loads(Path(source).read_text())["supplemental"]["windowsZones"]["mapTimezones"]
    zones = {
        row["_other"]: current.get(row["_type"], row["_type"])
        for row in (one["mapZone"] for one in table)
        if row["_territory"] == "001" and not row["_other"].startswith("UTC")
    }
    rows = "".join(f'"{name}" = "{zone}"\n' for name, zone in sorted(zones.items()))
    (Path(__file__).parents[1] / "data/zones/windows.toml").write_text(HEADING + rows)


if __name__ == "__main__":
    main(sys.argv[1])
