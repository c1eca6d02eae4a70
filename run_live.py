"""The `mukam-live` command, run from a checkout: python run_live.py [SOURCE]"""

from mukam_live.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
