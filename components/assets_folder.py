"""Where the style sheets and scripts are."""

from pathlib import Path

# The wheel has the assets inside this package, and a checkout has them beside it.
_PACKAGE = Path(__file__).parent
ASSETS = next(filter(Path.is_dir, [_PACKAGE / "assets", _PACKAGE.parent / "assets"]))
