"""Train the reader and write it as ONNX: `python -m handwriting.train --help`."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from generator.scanning.line import ALPHABET, HEIGHT
from handwriting import collections
from handwriting.drawn import drawn
from handwriting.lines import Hand

BATCH = 48


def layer(inputs: int, outputs: int, kernel: tuple[int, int] = (3, 3), **more) -> nn.Module:
    more.setdefault("padding", (kernel[0] // 2, kernel[1] // 2))
    convolution = nn.Conv2d(inputs, outputs, kernel, bias=False, **more)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Reader(nn.Module):
    """Lines (batch, 1, height, width) to log probabilities (batch, width / 4, character)."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            layer(1, 32, (5, 5), stride=2),
            layer(32, 32),
            layer(32, 80, stride=2),
            layer(80, 80),
            layer(80, 128, stride=(2, 1)),
            layer(128, 128),
            layer(128, 192, (HEIGHT // 8, 1), padding=0),
        )
        self.context = nn.ModuleList(layer(192, 192, (1, 3)) for _ in range(3))
        self.characters = nn.Conv2d(192, len(ALPHABET), 1)

    def forward(self, lines: torch.Tensor) -> torch.Tensor:
        columns = self.shapes(lines)
        for context in self.context:
            columns = columns + context(columns)
        return self.characters(columns).float()[:, :, 0].transpose(1, 2).log_softmax(2)


def batches(hand: Hand) -> Iterator[tuple[torch.Tensor, list[str]]]:
    """Lines of like width go together, so that little time goes on padding."""
    while True:
        pool = sorted((hand.line() for _ in range(8 * BATCH)), key=lambda pair: pair[0].shape[1])
        for start in hand.random.permutation(8) * BATCH:
            lines, texts = zip(*pool[start : start + BATCH], strict=True)
            batch = np.zeros((BATCH, 1, HEIGHT, -(-lines[-1].shape[1] // 16) * 16), np.float32)
            for row, line in zip(batch, lines, strict=True):
                row[0, :, : line.shape[1]] = line
            yield torch.from_numpy(batch), list(texts)


def as_matrix(kernel: torch.Tensor) -> torch.Tensor:
    """The same memory with a row for each output, since Muon trains only matrices."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def train(hand: Hand, steps: int) -> Reader:
    reader = Reader().to(memory_format=torch.channels_last)
    kernels = [weights for weights in reader.parameters() if weights.ndim == 4][1:-1]
    others = [weights for weights in reader.parameters() if all(weights is not k for k in kernels)]
    matrices = [as_matrix(kernel.detach()) for kernel in kernels]
    optimizers = [
        torch.optim.Muon(matrices, 4e-3, 0.03, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, 4e-3, weight_decay=0.01, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(one, lambda step: min((step + 1) / 100, 1 - step / steps))
        for one in optimizers
    ]
    losses = []
    for step, (lines, texts) in zip(range(1, steps + 1), batches(hand), strict=False):
        with torch.autocast("cpu", torch.bfloat16):
            scores = reader(lines.contiguous(memory_format=torch.channels_last)).transpose(0, 1)
        wanted = torch.tensor([ALPHABET.index(character) for character in "".join(texts)])
        lengths = [len(scores)] * BATCH, [len(text) for text in texts]
        loss = nn.functional.ctc_loss(scores, wanted, *lengths, reduction="sum", zero_infinity=True)
        reader.zero_grad()
        (loss / BATCH).backward()
        nn.utils.clip_grad_norm_(reader.parameters(), 5)
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = as_matrix(kernel.grad)
        for one in (*optimizers, *schedules):
            one.step()
        losses.append(loss.item() / BATCH)
        if step % 200 == 0:
            print(f"{step}: loss {np.mean(losses[-200:]):.3f}, {time.process_time():.0f} s of CPU")
    return reader.eval()


def export(reader: Reader, path: Path) -> None:
    torch.onnx.export(
        reader.to(memory_format=torch.contiguous_format),
        (torch.zeros(1, 1, HEIGHT, 64),),
        path,
        input_names=["lines"],
        output_names=["scores"],
        dynamic_axes={"lines": {0: "batch", 3: "width"}, "scores": {0: "batch", 1: "columns"}},
        dynamo=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the reader of handwritten numbers.")
    for name in ("mnist", "pendigits", "bhmsds"):
        parser.add_argument(name, type=Path, help=getattr(collections, name).__doc__)
    parser.add_argument("--steps", type=int, default=18000)
    parser.add_argument("--out", type=Path, default=Path("generator/scanning/reader.onnx"))
    given = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    shares = [
        (collections.mnist(given.mnist), 0.45),
        (collections.pendigits(given.pendigits), 0.25),
        (collections.bhmsds(given.bhmsds), 0.1),
        (drawn(np.random.default_rng(0)), 0.2),
    ]
    export(train(Hand(shares, seed=0), given.steps), given.out)


if __name__ == "__main__":
    main()
