"""Teach a model a site without making it forget the rest of the sea.

It is corrected only where a person has vouched for a pixel. Everywhere else the old model teaches.
"""

import copy

import torch
from numpy.random import Generator
from torch import Tensor

from data.sets.site import SiteBatches
from models.networks.lookout import Lookout
from models.training.first_look import lookout_optimizer
from models.training.loop import Plan, Progress, best_device, fast_arithmetic, fit
from models.training.site_loss import site_loss

PACE = 0.3


def finetune(network: Lookout, batches: SiteBatches, plan: Plan) -> Progress:
    device = best_device()
    # In evaluation mode, so that one site's light does not overwrite the normalisation.
    network.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    teacher = copy.deepcopy(network).requires_grad_(False)
    network.encoder[0].requires_grad_(False)  # The slowest layers to train, and the most general.

    def loss_of_batch(rng: Generator) -> Tensor:
        rgb, *labels = (torch.from_numpy(part).to(device) for part in batches.draw(rng))
        with fast_arithmetic():
            logits, remembered = network.from_pixels(rgb), teacher.from_pixels(rgb)
        return site_loss(logits.float(), remembered.float(), *labels)

    return fit(network, lookout_optimizer(network, pace=PACE), loss_of_batch, plan)
