import fcntl
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from conda import from_conda_forge
from program import ROOT


@pytest.fixture(scope="session")
def dify_python():
    """Dify's packages need a newer Python than Debian 12 has."""
    requirements = Path(__file__).with_name("requirements.txt")
    folder = ROOT / "build/dify"
    installed = folder / "requirements.txt"
    folder.parent.mkdir(exist_ok=True)
    # Each of pytest's workers comes here.
    with open(ROOT / "build/dify.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not installed.exists() or installed.read_bytes() != requirements.read_bytes():
            shutil.rmtree(folder, ignore_errors=True)
            pip = from_conda_forge(folder, "python=3.12", "pip") + "/pip"
            options = ["--quiet", "--no-deps", "--no-compile", "--disable-pip-version-check"]
            subprocess.run([pip, "install", *options, "--requirement", requirements], check=True)
            shutil.copy(requirements, installed)
    return folder / "bin/python"


@pytest.fixture(scope="session")
def unpacked_plugin(tmp_path_factory):
    """What is tested is what was packed."""
    folder = tmp_path_factory.mktemp("plugin")
    package = folder / "nowline.difypkg"
    subprocess.run([sys.executable, ROOT / "scripts/dify_package.py", package], check=True)
    with zipfile.ZipFile(package) as files:
        files.extractall(folder / "nowline")
    return folder / "nowline"
