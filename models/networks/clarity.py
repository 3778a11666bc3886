"""The clarity network: from maps of detail to what is wrong with each patch of a picture."""

from torch import Tensor, nn
from torch.nn import functional

from core.vision.clarity import DETAIL_MAPS, FAULTS
from models.networks.layers import conv_block
from models.networks.lookout import Network


class Clarity(Network):
    """Logits at half the maps' resolution, in the order of `FAULTS`."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.ModuleList(
            nn.Sequential(conv_block(inputs, outputs, stride=2), conv_block(outputs, outputs))
            for inputs, outputs in ((DETAIL_MAPS, 16), (16, 32), (32, 48))
        )
        # Smooth water is calm if anything else in the frame is sharp, and blurred if nothing is.
        self.whole_frame = nn.Sequential(nn.Conv2d(48, 48, 1), nn.ReLU(), nn.Conv2d(48, 48, 1))
        self.decoder = nn.ModuleList([conv_block(48, 32), conv_block(32, 16)])
        self.head = nn.Sequential(conv_block(16, 16, 1), nn.Conv2d(16, len(FAULTS), 1))

    def forward(self, maps: Tensor) -> Tensor:
        features = [maps]
        for stage in self.encoder:
            features.append(stage(features[-1]))
        top = features.pop()
        top = top + self.whole_frame(functional.adaptive_avg_pool2d(top, 1))
        for block in self.decoder:
            skip = features.pop()
            top = functional.interpolate(block(top), size=skip.shape[2:]) + skip
        logits: Tensor = self.head(top)
        return logits
