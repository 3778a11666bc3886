"""Parts that several networks share."""

from torch import Tensor, nn


def conv_block(inputs: int, outputs: int, kernel: int = 3, *, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding=kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def imagenet_input(rgb_bhwc: Tensor) -> Tensor:
    """Camera bytes as the large pretrained models expect them."""
    pixels = rgb_bhwc.float()
    mean, spread = pixels.new_tensor([124, 116, 104]), pixels.new_tensor([58.4, 57.1, 57.4])
    return ((pixels - mean) / spread).permute(0, 3, 1, 2)
