"""Input past these is refused at once. Each is far above real use."""

MAX_BYTES = 2 << 30
MAX_BOXES = 10_000_000
# 92 hours at 30 frames/s.
MAX_FRAME = 10_000_000
MAX_PIXELS = 1_000_000
MAX_TRACK_ID = 2**31 - 1
MAX_NESTING = 100
