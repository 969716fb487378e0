"""`nowline probe --compare` on a small model under llama-server. Other arguments go to the probe."""

import argparse
import subprocess

from support import llama
from support.processes import NOWLINE

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--model",
        default="HuggingFaceTB/SmolLM2-135M-Instruct",
        help="a name on Hugging Face, or a .gguf file",
    )
    arguments, others = parser.parse_known_args()

    with llama.running(arguments.model) as model:
        subprocess.run(
            [
                NOWLINE,
                "probe",
                f"--url={model.url}/v1",
                "--model=local",
                "--max-tokens=48",
                "--compare",
                *others,
            ]
        )
