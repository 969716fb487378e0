"""Ways of giving a small model the time, under llama-server.

Without --cases it runs `nowline probe --compare`, and other arguments go to the probe.
"""

import argparse
import subprocess
from pathlib import Path

from support import llama, meant_days
from support.processes import NOWLINE

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--model",
        default="HuggingFaceTB/SmolLM2-135M-Instruct",
        help="a name on Hugging Face, or a .gguf file",
    )
    parser.add_argument(
        "--cases",
        nargs="+",
        type=Path,
        help="JSON lines with kind, as_of, time_zone, messages, and the day meant in `says`",
    )
    parser.add_argument("--each", type=int, default=50, help="the most cases to take of each file")
    arguments, others = parser.parse_known_args()

    with llama.running(arguments.model) as model:
        if arguments.cases:
            files = (meant_days.cases_in(one, arguments.each) for one in arguments.cases)
            meant_days.compare(model.url, [case for cases in files for case in cases])
        else:
            probe = [f"--url={model.url}/v1", "--model=local", "--max-tokens=48", "--compare"]
            subprocess.run([NOWLINE, "probe", *probe, *others])
