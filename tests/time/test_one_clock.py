"""Only the system clock class reads the wall clock."""

import re
import subprocess
from pathlib import Path

from program import PROGRAM, ROOT

# The symbols that any way to read it comes down to.
WALL_CLOCK = re.compile(r"system_clock::now|^(time|gettimeofday|clock_gettime|timespec_get|ftime)$")
# What no symbol would show: a database's clock, or that of a binding's own language.
IN_SOURCE = re.compile(
    r"system_clock::now|high_resolution_clock|CURRENT_(TIME|DATE)|'now'|unixepoch\(|clock_timestamp"
    r"|Date\.now\(|new Date\(\)|datetime\.(utc)?now\(|date\.today\(|time\.time\(|__DATE__"
)


def reads_wall_clock(object_file):
    command = ["nm", "--undefined-only", "--demangle", "--just-symbols", object_file]
    return any(map(WALL_CLOCK.search, subprocess.check_output(command, text=True).splitlines()))


def test_no_other_object_file_reads_it():
    objects = Path(PROGRAM).parent.glob("src/**/*.o")

    readers = {one.name for one in objects if reads_wall_clock(one)}

    # boost.cpp holds only Boost's code, where Asio calls clock_gettime for the monotonic clock.
    assert readers - {"boost.cpp.o"} == {"system_clock.cpp.o"}


def test_no_other_source_names_it():
    kinds = (".cpp", ".hpp", ".py", ".js", ".mjs", ".cjs")
    sources = [
        file
        for folder in ("src", "include", "bindings", "data")
        for file in (ROOT / folder).rglob("*")
        if file.suffix in kinds and "node_modules" not in file.parts
    ]

    assert [one.name for one in sources if IN_SOURCE.search(one.read_text())] == [
        "system_clock.cpp"
    ]


def test_a_reading_behind_a_macro_is_noticed(tmp_path):
    source = "#include <ctime>\n#define WHEN(f) f(nullptr)\nlong when() { return WHEN(std::time); }"
    subprocess.run(
        ["g++", "-xc++", "-c", "-", "-o", tmp_path / "when.o"], input=source.encode(), check=True
    )

    assert reads_wall_clock(tmp_path / "when.o")
