"""What a check finds: things in view, and the headings that they leave clear."""

from dataclasses import dataclass

# Sizes are the square root of a thing's area, as a share of the frame's width.
SMALL_OBJECT = 0.01  # Below this, a miss is scored apart.
SMALLEST_OBJECT = 0.005  # Below this, a thing may pass for a wavelet.


@dataclass(frozen=True, kw_only=True)
class Obstacle:
    """One thing in view. Its box is in fractions of the frame."""

    left: float
    top: float
    right: float
    bottom: float
    pixels: int  # 0 when the evidence for it is weak.
    confidence: float
    blocking: bool = True
    # These need a corridor. The range is to the waterline, and None where that is not seen.
    range_m: float | None = None
    range_min_m: float | None = None
    range_max_m: float | None = None
    bearing_deg: float | None = None
    height_m: float | None = None

    def surrounds(self, other: Obstacle) -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom

    def touches(self, other: Obstacle, *, within: float = 0.0) -> bool:
        across = max(self.left, other.left) - min(self.right, other.right)
        down = max(self.top, other.top) - min(self.bottom, other.bottom)
        return max(across, down) <= within


@dataclass(frozen=True)
class Heading:
    heading_deg: float
    clear: bool
