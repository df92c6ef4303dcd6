"""Cutting a box out of a picture at a chosen size."""

import cv2
import numpy as np

from tracker.box import Box, Picture


def resampled(picture: Picture, box: Box, size: tuple[int, int], most: int = 3) -> Picture:
    """The box's contents at that size, with the picture's edge carried on. The cost goes with `size`."""
    # Sampling more finely and averaging keeps a large object's texture from aliasing.
    fine = np.rint(np.array(box[2:]) / size / 1.3).clip(1, most).astype(int) * size
    across, down = box.w / fine[0], box.h / fine[1]
    matrix = np.array([[across, 0, box.x + across / 2 - 0.5], [0, down, box.y + down / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, matrix, fine.tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(crop, size, interpolation=cv2.INTER_AREA))
