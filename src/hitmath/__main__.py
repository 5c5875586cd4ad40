from hitmath.cli import main

raise SystemExit(main())
