import os
import shutil
import subprocess

import pytest


def from_conda_forge(folder, *packages):
    """Installs programs and gives the folder that holds them, or loudly skips the test."""
    if not shutil.which("micromamba"):
        assert not os.environ.get("CI"), f"CI needs micromamba, for {packages}."
        pytest.skip(f"NOT TESTED: {packages} come from conda-forge, and micromamba is missing.")
    subprocess.run(
        ["micromamba", "create", "-yq", f"-p{folder}", "-cconda-forge", *packages],
        check=True,
        capture_output=True,
    )
    return f"{folder}/bin"
