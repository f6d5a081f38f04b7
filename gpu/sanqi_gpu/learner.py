"""Fits a net to the samples of a log."""

import torch
from torch import Tensor

from .model import Model
from .selfplay import Log

POLICY_WEIGHT = 0.01
"""How much the policy's loss counts beside the value's."""
EPSILON = 1e-7
"""About one sample's part of a gradient. Any less, and a rare row would jump at each sample."""
DECAY = 0.01
WARM_UP_STEPS = 3


class Learner:
    def __init__(self, model: Model, log: Log, batch: int) -> None:
        self.model, self.log, self.batch = model, log, batch
        self._device = device = model.kernels.device
        self._is_captured = device.type == "cuda"
        groups = [
            {"params": [weights], "lr": torch.zeros((), device=device)}
            for weights in model.weights.values()
        ]
        self._optimiser = torch.optim.AdamW(
            groups, eps=EPSILON, weight_decay=DECAY, fused=True, capturable=self._is_captured
        )
        self._window = torch.tensor([0, 1], device=device)
        self._losses = torch.zeros(2, device=device)
        self._graph: torch.cuda.CUDAGraph | None = None

    def learn(self, samples: range, steps: int, rate: float) -> Tensor:
        """Takes steps on batches drawn from these samples, and returns the mean losses."""
        self._window.copy_(torch.tensor([samples.start, len(samples)]))
        if self._is_captured and self._graph is None:
            self._graph = self._capture()
        for group, spec in zip(
            self._optimiser.param_groups, self.model.specs.values(), strict=True
        ):
            group["lr"].fill_(rate * spec.rate)
        self._losses.zero_()
        step = self._graph.replay if self._graph else self._step
        for _ in range(steps):
            step()
        return self._losses / steps

    def _step(self) -> None:
        first, count = self._window
        drawn = first + torch.randint(1 << 62, (self.batch,), device=self._device) % count
        losses = self.model.predict(self.log.plies, self.log.samples[drawn]).losses()
        self._optimiser.zero_grad()
        (losses[0] + POLICY_WEIGHT * losses[1]).backward()
        self._optimiser.step()
        self.model.clip()
        self._losses += losses.detach()

    def _capture(self) -> torch.cuda.CUDAGraph:
        """Records a step, whose many small kernels take longer to launch than to run."""
        aside = torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(aside):
            # The rate is still zero, so these only make the optimiser's state.
            for _ in range(WARM_UP_STEPS):
                self._step()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=aside):
            self._step()
        return graph
