"""The tests run on a GPU if there is one, and otherwise on the emulator."""

import os
from pathlib import Path

import pytest
import torch

from sanqi_gpu.library import ROOT


@pytest.fixture(scope="session")
def device() -> torch.device:
    torch.set_num_threads(1)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@pytest.fixture(scope="session")
def engine() -> Path:
    return Path(os.environ.get("SANQI", ROOT / "target" / "debug" / "sanqi"))


@pytest.fixture(autouse=True)
def seeded() -> None:
    torch.manual_seed(1)
