"""One folder with `ect` and `ect-gui` that runs without Python: `pyinstaller packaging/ect-labeller.spec`."""

import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata
from PySide6.QtGui import QIcon, QGuiApplication

HERE = Path(SPECPATH)
ROOT = HERE.parent
ICON = ROOT / "resources" / "icons" / "ect-labeller.svg"
sys.path.insert(0, str(ROOT))

from tracker.diagnostics import DISTRIBUTIONS


def modules_of(package):
    """Trackers, formats, commands and panels are imported by name, which PyInstaller cannot follow."""
    files = (file.relative_to(ROOT).with_suffix("") for file in (ROOT / package).rglob("*.py"))
    return [".".join(file.parts).removesuffix(".__init__") for file in files if file.name != "__main__"]


def icon_picture():
    """Windows and macOS take no SVG. PyInstaller turns a PNG into what each takes."""
    application = QGuiApplication(["icon", "-platform", "offscreen"])
    picture = Path(workpath, "icon.png")
    if not QIcon(str(ICON)).pixmap(512, 512).save(str(picture)):
        raise SystemExit(f"{ICON} could not be drawn.")
    application.shutdown()
    return str(picture)


analysis = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*modules_of("tracker"), *modules_of("ect_gui")],
    datas=[
        (str(ROOT / "resources"), "tracker/data"),
        # The versions for `ect doctor`, and with them each library's licence.
        *(entry for name in DISTRIBUTIONS.values() for entry in copy_metadata(name)),
    ],
    excludes=["tkinter", "pytest", "hypothesis", "mypy", "IPython"],
    hooksconfig={"matplotlib": {"backends": "Agg"}},
)
code, icon = PYZ(analysis.pure), icon_picture()
# The window comes last, since a macOS application takes its kind from the last program.
programs = [
    EXE(
        code,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=name == "ect",
        icon=None if sys.platform == "linux" else icon,
        upx=False,
    )
    for name in ("ect", "ect-gui")
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="ect-labeller", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="ECT Labeller.app",
        icon=icon,
        version=version("ect-labeller"),
        info_plist={"CFBundleExecutable": "ect-gui", "NSHighResolutionCapable": True},
    )
if sys.platform == "linux":
    for file in (ICON, HERE / "ect-labeller.desktop", HERE / "install-desktop-entry.sh"):
        shutil.copy(file, Path(DISTPATH, "ect-labeller"))
