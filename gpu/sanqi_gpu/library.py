"""Builds the kernels for the device at hand, and calls them."""

import ctypes
import hashlib
import subprocess
from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "gpu" / "kernels"

Argument = Tensor | int | ctypes.Structure | None


def build(source: str, architecture: str | None, constants: dict[str, int]) -> Path:
    """The library for a GPU's architecture, such as `sm_90`, or with none for the emulator."""
    if architecture:
        # With 64 registers, a multiprocessor holds all the 32 blocks that it can.
        command = [
            "nvcc",
            f"-arch={architecture}",
            "-maxrregcount=64",
            "--use_fast_math",
        ]
        command += ["--expt-relaxed-constexpr", "-Xcompiler=-fPIC"]
    else:
        command = ["c++", "-xc++", "-fPIC", "-fno-gnu-unique", "-fno-strict-aliasing"]
    command += ["-std=c++20", "-O2", "-shared", source]
    command += [f"-D{name}={value}" for name, value in constants.items()]
    command += [] if architecture else ["-lboost_context"]

    sources = b"".join(path.read_bytes() for path in sorted(KERNELS.rglob("*.*")))
    name = hashlib.sha256(repr(command).encode() + sources).hexdigest()[:16]
    library = ROOT / "target" / "gpu" / f"{name}.so"
    if not library.exists():
        library.parent.mkdir(parents=True, exist_ok=True)
        partial = library.with_suffix(".partial")
        subprocess.run([*command, "-o", partial], cwd=KERNELS, check=True)
        partial.rename(library)
    return library


class Library:
    """The entry points of one source file. They run in order with PyTorch's own work."""

    def __init__(self, source: str, device: torch.device, **constants: int) -> None:
        self.device = device
        self._is_emulated = device.type == "cpu"
        architecture = None
        if not self._is_emulated:
            architecture = "sm_{}{}".format(*torch.cuda.get_device_capability(device))
        self._entries = ctypes.CDLL(build(source, architecture, constants))
        self._entries.error_text.restype = ctypes.c_char_p

    def call(self, name: str, *arguments: Argument) -> None:
        stream = 0 if self._is_emulated else torch.cuda.current_stream().cuda_stream
        passed = (ctypes.c_void_p(address(a)) if isinstance(a, Tensor) else a for a in arguments)
        if error := self._entries[name](ctypes.c_void_p(stream), *passed):
            raise RuntimeError(f"{name}: {self._entries.error_text(error).decode()}")

    def upload(self, name: str, fields: Iterable[Tensor]) -> None:
        """Fills a struct of the kernels with its fields, which need no padding between them."""
        flat = (field.detach().contiguous().flatten().to(self.device) for field in fields)
        data = torch.cat([field.view(torch.uint8) for field in flat])
        self.call(name, data, len(data))

    def halves(self, numbers: Tensor) -> Tensor:
        """The numbers as the kernels' `__half`."""
        return numbers if self._is_emulated else numbers.half()


def address(tensor: Tensor) -> int:
    assert tensor.is_contiguous()
    return tensor.data_ptr()


def struct(*fields: Tensor | float) -> ctypes.Structure:
    """A struct of pointers, 32-bit integers and floats."""
    types = {int: ctypes.c_int, float: ctypes.c_float}
    layout = [(f"_{n}", types.get(type(field), ctypes.c_void_p)) for n, field in enumerate(fields)]
    values = (address(field) if isinstance(field, Tensor) else field for field in fields)
    made: ctypes.Structure = type("Struct", (ctypes.Structure,), {"_fields_": layout})(*values)
    return made
