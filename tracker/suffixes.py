"""How the names of videos and pictures usually end. A video opens whatever its name."""

VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ts", ".mts", ".m2ts", ".mpg", ".mpeg", ".wmv"),
    *(".flv", ".ogv", ".mxf", ".dv", ".3gp", ".y4m", ".h264", ".264", ".h265", ".hevc", ".gif"),
)
IMAGE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".jp2", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm"),
)
FOOTAGE_SUFFIXES = VIDEO_SUFFIXES + IMAGE_SUFFIXES
