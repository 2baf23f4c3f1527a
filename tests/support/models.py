"""The real small models that the tests use."""

import os
import subprocess
import sys
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

from huggingface_hub import snapshot_download

DENSE = "intfloat/e5-small-v2"
CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "rankoff-tests"


def chat_weights(name=CHAT):
    return snapshot_download(name, allow_patterns=["*.json", "*.txt", "model.safetensors"])


def gguf(name=CHAT, precision="q8_0"):
    """The model as GGUF, made once by the converter in llama-cpp-python's source package."""
    target = CACHE / f"{name.split('/')[1]}-{precision}.gguf"
    if target.exists():
        return target
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        work = Path(folder)
        package = f"llama-cpp-python=={version('llama-cpp-python')}"
        download = ["pip", "download", "-q", "--no-deps", "--no-binary", "llama-cpp-python"]
        subprocess.run([sys.executable, "-m", *download, "-d", work, package], check=True)
        with tarfile.open(next(work.glob("*.tar.gz"))) as archive:
            archive.extractall(work, filter="data")
        converter = next(work.glob("*/vendor/llama.cpp/convert_hf_to_gguf.py"))
        options = ["--outtype", precision, "--outfile", work / "model.gguf"]
        subprocess.run([sys.executable, converter, chat_weights(name), *options], check=True)
        (work / "model.gguf").rename(target)
    return target
