"""Run the benchmarks, and print each as a Markdown table."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import classroom, command, functions, page, races, scale
from benchmarks.measuring import Row, Shape

Suite = Callable[[Shape, Path], Iterator[Row]]
SMALL_TALL_WIDE = ["1500x25", "300000x25", "120x12000"]
SUITES: dict[str, tuple[Suite, list[str]]] = {
    "fit": (races.fitting, ["1000000x20", "100000x200", "200x20000", "2000x2000"]),
    "upload": (races.uploading, ["1000x10", "10000x20", "100000x20", "200x20000", "1000000x20"]),
    "class": (races.serving_a_class, ["200x1"]),
    "host": (classroom.on_a_small_host, ["1500x12"]),
    "scale": (scale.ten_times_the_rows, ["1000000x20"]),
    "python": (functions.each_function, SMALL_TALL_WIDE),
    "command": (command.each_command, SMALL_TALL_WIDE),
    "page": (page.each_control, SMALL_TALL_WIDE),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; default: all")
    parser.add_argument("--size", action="append", metavar="ROWSxCOLUMNS", help="repeatable")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()}")
    for name in options.suites or SUITES:
        suite, sizes = SUITES[name]
        print(f"\n## {name}\n\n| Size | What | Eigenlens | Alternative | Ratio |\n{'| --- ' * 5}|")
        for size in options.size or sizes:
            rows, columns = map(int, size.split("x"))
            with tempfile.TemporaryDirectory() as folder:
                for row in suite(Shape(rows, columns), Path(folder)):
                    print(f"| {size} | {row} |", flush=True)


main()
