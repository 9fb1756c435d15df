"""How long work will take, judged from a table's size alone, in seconds on an ordinary core.

No clock is read, so whatever is decided from these is the same on a busy machine as on an idle one.
"""


def one_pass(rows: int, columns: int) -> float:
    """Going through every cell once, with a few steps of arithmetic."""
    return 1e-8 * rows * columns


def handling(rows: int, columns: int) -> float:
    """Naming, copying and sampling. On a large table, most of that is done to a sample."""
    return min(20 * one_pass(rows, columns), 0.5)


def reshaping(rows: int, columns: int) -> float:
    """Pivoting, transposing, or scoring words."""
    return 10 * one_pass(rows, columns)


def leading_components(rows: int, columns: int) -> float:
    """Centering a table, and finding its first few components."""
    side = min(rows, columns)
    return (
        2e-4 + one_pass(rows, columns) + 5e-11 * rows * columns * side + 2e-7 * min(side, 400) ** 2
    )


def all_components(rows: int, columns: int) -> float:
    return leading_components(rows, columns) + 2e-10 * min(rows, columns) ** 3
