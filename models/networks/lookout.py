"""Our network: a pretrained mobile encoder, a light top-down decoder and a four-class head."""

from typing import Any

import timm
from torch import Tensor, nn
from torch.nn import functional

from core.classes import CLASS_NAMES
from models.networks.layers import conv_block

ENCODER = "mobilenetv4_conv_small"
LAST_STAGE_BLOCKS = 3  # Of six. The rest cost a tenth of the time, for context we get elsewhere.

# Where the encoder spends most time for least: layers that make a set of channels, the layer
# that reads them, and how many to keep.
NARROWED = [
    (("0.0", "0.1"), "0.2.0.conv", 16),
    (("1.0.conv", "1.0.bn1"), "1.1.conv", 64),
    *(
        (
            tuple(f"{block}.{part}.{kind}" for part in parts for kind in ("conv", "bn")),
            f"{block}.pw_proj.conv",
            kept,
        )
        for block, parts, kept in (
            ("2.0", ("pw_exp", "dw_mid"), 128),
            ("2.5", ("pw_exp",), 192),
            ("3.0", ("pw_exp", "dw_mid"), 288),
        )
    ),
]


class Network(nn.Module):
    """Normalised pixels in, one logit map a class out. Sides are multiples of 32."""

    # Pixels reach the network as (value - zero) * scale, which int8 export expresses exactly.
    input_zero = 114
    input_scale = 1 / 57.6
    # None: any size, looked at twice. Otherwise the whole frame once, at this size.
    fixed_side_px: int | None = None

    def normalised(self, rgb_bhwc: Tensor) -> Tensor:
        return (rgb_bhwc.permute(0, 3, 1, 2).float() - self.input_zero) * self.input_scale

    def from_pixels(self, rgb_bhwc: Tensor) -> Tensor:
        logits: Tensor = self(self.normalised(rgb_bhwc))
        return logits


def _keep_strongest(makers: list[Any], reader: Any, count: int) -> None:
    strength = makers[-1].weight.abs() * reader.weight.transpose(0, 1).flatten(1).norm(dim=1)
    kept = strength.topk(count).indices
    for layer in makers:
        for name, tensor in layer.state_dict(keep_vars=True).items():
            if tensor.ndim:
                part = tensor.data[kept]
                setattr(layer, name, nn.Parameter(part) if tensor.requires_grad else part)
        if getattr(layer, "groups", 1) > 1:
            layer.groups = count
    reader.weight = nn.Parameter(reader.weight.data[:, kept])


class Lookout(Network):
    """Logits at a quarter of the input's resolution."""

    def __init__(self, *, pretrained: bool = False) -> None:
        super().__init__()
        backbone = timm.create_model(ENCODER, pretrained=pretrained)
        stages = list(backbone.get_submodule("blocks").children())
        stem = [backbone.get_submodule(name) for name in ("conv_stem", "bn1")]
        last = nn.Sequential(*list(stages[3].children())[:LAST_STAGE_BLOCKS])
        self.encoder = nn.ModuleList([nn.Sequential(*stem, stages[0]), *stages[1:3], last])
        for makers, reader, kept in NARROWED:
            layers = [self.encoder.get_submodule(name) for name in (*makers, reader)]
            _keep_strongest(layers[:-1], layers[-1], kept)
        self.laterals = nn.ModuleList(
            conv_block(*widths, 1) for widths in ((128, 64), (96, 64), (64, 48), (32, 16))
        )
        self.decoder = nn.ModuleList(
            conv_block(*widths) for widths in ((64, 48), (48, 16), (16, 16))
        )
        self.head = nn.Conv2d(16, len(CLASS_NAMES), 1)

    def forward(self, pixels: Tensor) -> Tensor:
        features = [pixels]
        for stage in self.encoder:
            features.append(stage(features[-1]))
        top, *skips = (lateral(features.pop()) for lateral in self.laterals)
        for block, skip in zip(self.decoder, skips, strict=True):
            top = block(functional.interpolate(top, scale_factor=2.0) + skip)
        logits: Tensor = self.head(top)
        return logits
