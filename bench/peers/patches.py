"""PatchCore in PyTorch."""
import io
import statistics

import torch
import torchvision
from PIL import Image
from torch.nn import functional
from torchvision.transforms.functional import to_tensor

from timing import timed


def mobilenet():
    """MobileNetV2 as far as its last map at 1/16. Its weights are random, which changes no timing."""
    torch.manual_seed(1)
    blocks = torchvision.models.mobilenet_v2().features
    for _ in range(30):
        blocks(torch.randn(2, 3, 64, 64))  # Gives the batch norms statistics, without which the maps fade to zero.
    return blocks.eval()


def backbone(file):
    sides = {"picture": {2: "height", 3: "width"}}
    torch.onnx.export(mobilenet(), torch.zeros(1, 3, 224, 224), file, input_names=["picture"], dynamic_axes=sides, dynamo=False)


def pixels(jpeg, width, height):
    """From -1 to 1. A draft lets the decoder skip the detail that resizing would lose."""
    picture = Image.open(io.BytesIO(jpeg))
    picture.draft("RGB", (width, height))
    return 2 * to_tensor(picture.convert("RGB").resize((width, height), Image.BILINEAR))[None] - 1


def patches_of(blocks, picture):
    """From the layers that the node takes."""
    early = blocks[:7](picture.contiguous(memory_format=torch.channels_last))
    maps = blocks[7].conv[0](early), blocks[14].conv[0](blocks[7:14](early))
    fine, coarse = (functional.avg_pool2d(each, 3, 1, 1) for each in maps)
    return torch.cat([fine, functional.interpolate(coarse, fine.shape[2:], mode="bilinear")], 1)[0].flatten(1).T


def searcher(memory):
    squares = memory.square().sum(1)
    return lambda patches: (torch.addmm(squares, patches, memory.T, alpha=-2).amin(1) + patches.square().sum(1)).max().item()


@torch.inference_mode()
def patchcore(files, width, height, pictures):
    """With the smallest memory of the PatchCore paper: 1% of all patches."""
    blocks = mobilenet()
    score = searcher(torch.randn(pictures * (width // 8) * (height // 8) // 100, 192 + 576))
    jpegs = [open(file, "rb").read() for file in files]
    answer = lambda jpeg: score(patches_of(blocks, pixels(jpeg, width, height)))
    return {"ms": statistics.median(timed(lambda: answer(jpeg), 1)[0] for jpeg in 3 * jpegs)}
