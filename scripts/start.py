"""Set up and run Eigenlens. Arguments go to the `eigenlens` command."""

import sys
from contextlib import suppress

from environment import PYTHON, ROOT, install, run

if __name__ == "__main__":
    install("requirements.txt")
    with suppress(KeyboardInterrupt):
        run(PYTHON, str(ROOT / "app.py"), *sys.argv[1:], folder=None)
