"""`ect train-refiner`: the box refiner, from generated scenes."""

import argparse
from pathlib import Path

from tracker.cli.options import add_device_options, download_bar, progress_bar, whole_number
from tracker.formats import check_output
from tracker.formats.output import write_whole
from tracker.stills import cut_outs, still_files, stills

_PHOTO_SIDE = 768
_CUT_OUT_SIDE = 80


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", type=Path, metavar="PHOTOS", help="a folder of pictures or videos")
    parser.add_argument(
        "cut_outs", type=Path, metavar="CUT_OUTS", help="a folder of objects, as transparent PNG files"
    )
    parser.add_argument("-o", "--output", type=Path, default=Path("refiner.safetensors"), metavar="OUT")
    parser.add_argument(
        "--scenes", type=whole_number(1, 100_000), default=25_000, help="each takes 230 kB of memory"
    )
    parser.add_argument("--steps", type=whole_number(1, 10_000_000), default=26_000)
    add_device_options(parser)


def run(arguments: argparse.Namespace) -> int:
    files = still_files(arguments.photos)
    check_output(arguments.output, protected=[*files, *filter(None, [arguments.weights])])
    photos = [picture for path in files for picture in stills(path, _PHOTO_SIDE)]
    objects = cut_outs(arguments.cut_outs, _CUT_OUT_SIDE)

    import torch

    from tracker.exemplar.build import load_extractor
    from tracker.refiner.files import packed
    from tracker.refiner.network import Refiner
    from tracker.refiner.synthetic import SceneMaker
    from tracker.refiner.training import make_examples, train

    with download_bar() as progress:
        trunk = load_extractor("resnet18", arguments.device, arguments.weights, progress)
    with progress_bar("Making scenes") as progress:
        examples = make_examples(
            SceneMaker(photos, objects, arguments.seed), trunk, arguments.scenes, progress
        )
    torch.manual_seed(arguments.seed)
    refiner = Refiner().to(trunk.device)
    overlaps: list[float] = []
    with progress_bar("Training") as progress:
        for overlap in train(refiner, examples, arguments.steps):
            overlaps.append(overlap)
            progress(len(overlaps), arguments.steps)
    write_whole(arguments.output, packed(refiner, trunk))
    last = overlaps[-200:]
    print(f"Wrote {arguments.output}, with a mean IoU of {sum(last) / len(last):.3f} on its training scenes")
    return 0
