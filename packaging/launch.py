"""The script behind both of the bundle's programs. The program's name says which it is."""

import sys
from pathlib import Path

if Path(sys.executable).stem == "ect-gui":
    from ect_gui.app import main
else:
    from tracker.cli.main import main

sys.exit(main())
