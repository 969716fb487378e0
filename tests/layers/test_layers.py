"""The build refuses a dependency that points the wrong way."""

import subprocess

import pytest

from program import ROOT

PROJECT = f"""
cmake_minimum_required(VERSION 3.25)
project(layers CXX)
include({ROOT}/cmake/Layer.cmake)
add_subdirectory(src/low)
add_subdirectory(src/high)
"""


@pytest.mark.parametrize(
    ("low_uses", "low_includes", "complaint"),
    [
        ("", "low/low.hpp", None),
        ("", "high/high.hpp", "is not from a layer below this one"),
        ("USES high", "low/low.hpp", "which is not below it"),
    ],
)
def test_a_layer_may_use_only_those_below_it(low_uses, low_includes, complaint, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    (tmp_path / "cmake").symlink_to(ROOT / "cmake")
    for name, uses, header in (
        ("low", low_uses, low_includes),
        ("high", "USES low", "low/low.hpp"),
    ):
        folder = tmp_path / "src" / name
        folder.mkdir(parents=True)
        (folder / "CMakeLists.txt").write_text(f"nowline_layer({name} SOURCES {name}.cpp {uses})")
        (folder / f"{name}.hpp").touch()
        (folder / f"{name}.cpp").write_text(f'#include "{header}"\n')

    command = "cmake -GNinja -Bbuild . && ninja -Cbuild"
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)

    assert (done.returncode == 0) == (complaint is None), done.stdout + done.stderr
    assert (complaint or "") in " ".join((done.stdout + done.stderr).split())
