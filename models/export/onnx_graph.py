"""A torch module as an ONNX graph."""

import io
import warnings

import torch
from torch import Tensor, nn

OPSET = 17


def to_onnx(
    module: nn.Module,
    example: Tensor,
    *,
    input_name: str,
    free_axes: dict[str, dict[int, str]] | None,
) -> bytes:
    """Its output is named `logits`. `free_axes` are those whose length may differ at run time."""
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.cpu().eval(),
            (example,),
            file,  # type: ignore[arg-type]
            input_names=[input_name],
            output_names=["logits"],
            dynamic_axes=free_axes,
            opset_version=OPSET,
            dynamo=False,
        )
    return file.getvalue()
