from ect_gui.app import main

raise SystemExit(main())
