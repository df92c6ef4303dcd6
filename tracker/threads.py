"""How many threads torch and OpenCV may use in the product's own programs."""

import os

IS_SMALL_CPU = (os.cpu_count() or 1) <= 4


def budget_threads() -> None:
    """Call before either is imported. On a small CPU a second thread only waits for the decoder's core,
    and can make a frame several times slower."""
    if IS_SMALL_CPU:
        os.environ.setdefault("OMP_NUM_THREADS", "1")
        os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
