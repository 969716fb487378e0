#!/usr/bin/env python3
"""Packs integrations/dify as a Dify plugin. The same sources always give the same bytes."""

import argparse
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PLUGIN = ROOT / "integrations/dify"
# By kind, so that a .env with a debugging key, or a virtual environment, is never packed.
PATTERNS = (
    "manifest.yaml",
    "main.py",
    "requirements.txt",
    "*.md",
    "readme/*.md",
    "_assets/*.svg",
    "provider/*.py",
    "provider/*.yaml",
    "tools/*.py",
    "tools/*.yaml",
)


def pack(output: Path) -> None:
    files = {"LICENSE": ROOT / "LICENSE"} | {
        path.relative_to(PLUGIN).as_posix(): path
        for pattern in PATTERNS
        for path in PLUGIN.glob(pattern)
    }
    # No entries for folders, since Dify reads each entry as a file. No compression, since its
    # bytes depend on the zlib at hand.
    with zipfile.ZipFile(output, "w", zipfile.ZIP_STORED) as package:
        for name, path in sorted(files.items()):
            entry = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, whose mode follows.
            entry.external_attr = 0o100644 << 16
            package.writestr(entry, path.read_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, metavar="OUT.difypkg")
    try:
        pack(parser.parse_args().output)
    except OSError as error:
        parser.error(str(error))
