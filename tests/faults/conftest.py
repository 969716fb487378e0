import pytest


@pytest.fixture(autouse=True)
def small_arenas(monkeypatch):
    """Newer mimalloc reserves a gigabyte at once, which a limit that is set later would count."""
    monkeypatch.setenv("MIMALLOC_ARENA_RESERVE", "32MiB")
