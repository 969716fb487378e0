"""A small instruct model under llama-server."""

import json
import shutil
import subprocess
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  Lets numpy read bfloat16 weights.
import numpy
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

from .processes import ROOT, Server, free_port, serving


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int, pre_tokenizer: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {number: text for text, number in tokenizer["model"]["vocab"].items()} | added
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([tokens.get(number, f"[PAD{number}]") for number in range(size)])
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if n in added else kinds.NORMAL for n in range(size)])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def convert(folder: Path, file: Path) -> None:
    """For SmolLM2 and Qwen2, since conda-forge's llama.cpp comes without its converter."""
    config = json.loads((folder / "config.json").read_text())
    family, layers = config["model_type"], config["num_hidden_layers"]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(file, family)
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    add_vocabulary(writer, folder, config["vocab_size"], "smollm" if family == "llama" else family)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[family.upper()], layers)
    for name, stored in load_file(folder / "model.safetensors").items():
        weights = stored.astype(numpy.float32)
        if family == "llama" and (count := heads.get(name.split(".")[-2])):
            # llama.cpp rotates neighbouring pairs where transformers rotates the two halves.
            weights = (
                weights.reshape(count, 2, -1, weights.shape[1])
                .swapaxes(1, 2)
                .reshape(weights.shape)
            )
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        target = names.get_name(name, try_suffixes=(".weight", ".bias"))
        writer.add_tensor(str(target), gguf.quants.quantize(weights, kind), raw_dtype=kind)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def model_file(model: str) -> Path:
    file = Path(model) if model.endswith(".gguf") else ROOT / "build" / f"{Path(model).name}.gguf"
    if not file.exists():
        folder = snapshot_download(model, allow_patterns=["*.json", "*.txt", "model.safetensors"])
        convert(Path(folder), file.with_suffix(".part"))
        file.with_suffix(".part").rename(file)
    return file


def llama_server() -> Path:
    program = Path(shutil.which("llama-server") or ROOT / "build/llama/bin/llama-server")
    if not program.exists():
        if not shutil.which("micromamba"):
            raise SystemExit("This needs llama-server on the PATH, or micromamba to install it.")
        prefix = f"--prefix={program.parents[1]}"
        subprocess.run(
            ["micromamba", "create", "-yq", prefix, "-cconda-forge", "llama.cpp=*=cpu*"], check=True
        )
    return program


@contextmanager
def running(model: str) -> Iterator[Server]:
    """`model` is a .gguf file, or a name on Hugging Face."""
    port = free_port()
    flags = [
        "--model",
        str(model_file(model)),
        "--port",
        str(port),
        "--parallel",
        "1",
        "-c",
        "4096",
    ]
    with serving([llama_server(), *flags, "--temp", "0"], port) as server:
        while server.process.poll() is None:
            try:
                urllib.request.urlopen(server.url + "/health").close()
                break
            except urllib.error.HTTPError:
                time.sleep(0.2)
        yield server
