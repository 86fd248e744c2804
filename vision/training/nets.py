"""The nets. Plain convolutions, in widths that are multiples of 16, are what OpenCV runs fastest."""

# PyTorch is an extra, and its types are Any where it is not installed.
# mypy: allow-subclassing-any, no-warn-unused-ignores, no-warn-return-any

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.hands import planes
from vision.reader import outputs
from vision.reader.crops import PLANES


def _conv(before: int, after: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = _conv(width, width)
        self.second = _conv(width, width)[:2]

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(features + self.second(self.first(features)))


class Finder(nn.Module):
    """For each cell of 4x4 px: is a rank's centre here, where exactly, which way up, and how large."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(PLANES, 16, kernel=2), _conv(16, 32, 2), _conv(32, 48, 2), _Residual(48), _conv(48, 48)
        )
        self.head = nn.Conv2d(48, 4 * outputs.CELL_VALUES, 1)
        nn.init.constant_(self.head.bias[:4], -4.0)  # type: ignore[index]  # indices are rare

    def forward(self, picture: Tensor) -> Tensor:
        cells: Tensor = self.head(self.body(picture))
        return cells


class Classifier(nn.Module):
    """For an upright crop: the row that `vision.reader.outputs` describes."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(PLANES, 32, kernel=2), _conv(32, 32), _conv(32, 48, 2), _Residual(48), _conv(48, 96, 2), _Residual(96)
        )
        self.neck = nn.Sequential(nn.Linear(96 * 6 * 4, 128, bias=False), nn.BatchNorm1d(128), nn.ReLU())
        self.head = nn.Linear(128, outputs.ROW)

    def forward(self, crops: Tensor) -> Tensor:
        rows: Tensor = self.head(self.neck(self.body(crops).flatten(1)))
        return rows


class GreySuit(nn.Module):
    """The suit by its shape alone, for a picture with no colour, where the classifier would take all ink for black."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(_conv(PLANES, 16, kernel=2), _conv(16, 32, 2), _conv(32, 32), _conv(32, 48, 2))
        self.head = nn.Linear(48 * 6 * 4, 4)

    def forward(self, crops: Tensor) -> Tensor:
        suits: Tensor = self.head(self.body(crops).flatten(1))
        return suits


class HandNet(nn.Module):
    """For each cell of 8x8 px: what `vision.hands.planes` describes. A U-Net, whose coarsest level takes in a body."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(planes.PLANES, 32, 2), _conv(32, 48, 2), _Residual(48))
        self.middle = nn.Sequential(_conv(48, 64, 2), _Residual(64))
        self.coarse = nn.Sequential(_conv(64, 96, 2), _Residual(96), _conv(96, 64, kernel=1))
        self.middle_joined = nn.Sequential(_conv(64, 64), _conv(64, 48, kernel=1))
        self.fine_joined = _conv(48, 48)
        self.head = nn.Conv2d(48, planes.CELL_VALUES, 1)
        nn.init.constant_(self.head.bias[planes.HAND], -4.0)  # type: ignore[index]

    def forward(self, picture: Tensor) -> Tensor:
        fine = self.fine(picture)
        middle = self.middle(fine)
        middle = self.middle_joined(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
        cells: Tensor = self.head(self.fine_joined(fine + functional.interpolate(middle, scale_factor=2.0)))
        return cells


class GripNet(nn.Module):
    """For a close-up of one hand: what `vision.hands.planes` describes."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(planes.PLANES, 32, 2), _conv(32, 32), _conv(32, 48, 2), _Residual(48), _conv(48, 64, 2)
        )
        self.neck = nn.Sequential(nn.Linear(64 * 4 * 4, 96, bias=False), nn.BatchNorm1d(96), nn.ReLU())
        self.head = nn.Linear(96, planes.GRIP_VALUES)

    def forward(self, crops: Tensor) -> Tensor:
        rows: Tensor = self.head(self.neck(self.body(crops).flatten(1)))
        return rows
