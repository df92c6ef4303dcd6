"""`ect fit-background`: the offline background model, by EM."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from tracker.box import Picture
from tracker.cli.options import add_device_options, download_bar, progress_bar, whole_number
from tracker.exemplar.settings import ECT
from tracker.formats import check_output
from tracker.formats.output import write_whole
from tracker.settings import describe
from tracker.stills import still_files, stills

_LONGEST_SIDE = 960


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", type=Path, metavar="IMAGES", help="a folder of pictures or videos")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="background-FEATURES.safetensors if not given"
    )
    parser.add_argument("--features", choices=describe(ECT)["features"].choices, default=ECT.features)
    parser.add_argument("--components", type=whole_number(1, 16), default=ECT.components)
    add_device_options(parser)


def run(arguments: argparse.Namespace) -> int:
    files = still_files(arguments.images)
    output = arguments.output or Path(f"background-{arguments.features}.safetensors")
    check_output(output, protected=[*files, *filter(None, [arguments.weights])])

    from tracker.exemplar.build import load_extractor
    from tracker.exemplar.device import computing
    from tracker.exemplar.fitting import fit_background
    from tracker.exemplar.offline import packed

    def pictures() -> Iterator[Picture]:
        with progress_bar("Reading", unit="file") as progress:
            for done, path in enumerate(files, 1):
                yield from stills(path, _LONGEST_SIDE)
                progress(done, len(files))

    with computing(), download_bar() as progress:
        extractor = load_extractor(arguments.features, arguments.device, arguments.weights, progress)
    with computing():
        projections, mixture = fit_background(pictures, extractor, arguments.components, arguments.seed)
    write_whole(output, packed(projections, mixture, extractor))
    print(f"Wrote {output}, with weights", *(f"{weight:.2f}" for weight in mixture.weights.tolist()))
    return 0
