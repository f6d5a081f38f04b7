"""Fits a net to the samples of a log."""

import torch
from torch import Tensor

from .model import Model
from .optimiser import Optimiser
from .selfplay import Log

POLICY_WEIGHT = 0.01
"""How much the policy's loss counts beside the value's."""
WARM_UP_STEPS = 3


class Learner:
    def __init__(self, model: Model, log: Log, batch: int, decay: float) -> None:
        self.model, self.log, self.batch = model, log, batch
        self._device = device = model.kernels.device
        self.optimiser = Optimiser(model.description, decay, device)
        self._rate = torch.zeros((), device=device)
        self._window = torch.tensor([0, 1], device=device)
        self._losses = torch.zeros(2, device=device)
        self._graph: torch.cuda.CUDAGraph | None = None

    def learn(self, samples: range, steps: int, rate: float) -> Tensor:
        """Takes steps on batches drawn from these samples, and returns the mean losses."""
        self._window.copy_(torch.tensor([samples.start, len(samples)]))
        if self._device.type == "cuda" and self._graph is None:
            self._graph = self._capture()
        self._rate.fill_(rate)
        self._losses.zero_()
        step = self._graph.replay if self._graph else self._step
        for _ in range(steps):
            step()
        return self._losses / steps

    def _step(self) -> None:
        first, count = self._window
        drawn = first + torch.randint(1 << 62, (self.batch,), device=self._device) % count
        weights = self.optimiser.weights
        losses = self.model.predict(weights, self.log.plies, self.log.samples[drawn]).losses()
        (gradient,) = torch.autograd.grad(losses[0] + POLICY_WEIGHT * losses[1], weights)
        self.optimiser.step(gradient, self._rate)
        self._losses += losses.detach()

    def _capture(self) -> torch.cuda.CUDAGraph:
        """Records a step, whose many small kernels take longer to launch than to run."""
        aside = torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(aside):
            # The rate is still zero, so these only let the libraries set themselves up.
            for _ in range(WARM_UP_STEPS):
                self._step()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=aside):
            self._step()
        return graph
