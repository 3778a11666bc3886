"""The second look: is there a thing in the middle of this close-up?"""

import timm
from torch import Tensor, nn

from core.vision.second_look import SIDE_PX
from models.networks.lookout import Network

ENCODER = "resnet18"


class SecondLook(Network):
    """One output cell. Its first channel is the log odds, and the rest copy a teacher's summary."""

    fixed_side_px = SIDE_PX

    def __init__(self, summary_size: int, *, pretrained: bool = False) -> None:
        super().__init__()
        backbone = timm.create_model(ENCODER, pretrained=pretrained)
        # Its last stage would cost three quarters of the weights, for a picture of 2 x 2 cells.
        parts = ("conv1", "bn1", "act1", "maxpool", "layer1", "layer2", "layer3")
        self.encoder = nn.Sequential(*(backbone.get_submodule(name) for name in parts))
        self.head = nn.Sequential(
            # As wide as its input, and not a mean over it: where a thing is matters.
            nn.Conv2d(256, 192, SIDE_PX // 16, bias=False),
            nn.BatchNorm2d(192),
            nn.ReLU(inplace=True),
            nn.Conv2d(192, 1 + summary_size, 1),
        )

    def forward(self, pixels: Tensor) -> Tensor:
        outputs: Tensor = self.head(self.encoder(pixels))
        return outputs
