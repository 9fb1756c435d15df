"""Small pieces of English for notes and messages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from os.path import commonprefix


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def fixed(value: float, decimals: int = 2, sign: str = "-") -> str:
    """Write a number with fixed decimals and a true minus, never as −0.00.

    With `sign="+"`, a positive number shows its sign too.
    """
    return f"{value:{sign}z.{decimals}f}".replace("-", "−")


def signed(value: float) -> str:
    """Write a number as it would be typed, but with a true minus."""
    return f"{value:.10g}".replace("-", "−")


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """Write a noun with its numbers: 'line 3', or 'lines 3, 8 and 9'."""
    listed = listing([f"{number:,}" for number in numbers], at_most=10)
    return f"{noun}s {listed}" if len(numbers) > 1 else f"{noun} {listed}"


def shorten(text: str, length: int = 40) -> str:
    """Make a user's text fit a one-line message: printable, and at most `length` characters.

    A long text loses its middle, since names often differ only at the end.
    """
    if len(text) > 8 * length:
        text = text[: 4 * length] + text[-4 * length :]
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " for c in text)
    if len(line := " ".join(text.split())) <= length:
        return line
    tail = len(line[-length // 2 :].partition(" ")[2]) or length // 3  # whole words, if any fit
    return f"{line[: length - tail - 1].rstrip()}…{line[len(line) - tail :].lstrip()}"


def shorten_apart(names: Iterable[str], length: int = 40) -> list[str]:
    """Shorten names that are shown together. Any that would look alike keep where they differ."""
    names = list(names)
    short = {name: shorten(name, length) for name in names}
    alike = defaultdict(list)
    for name, shortened in short.items():
        alike[shortened].append(name)
    for group in (group for group in alike.values() if len(group) > 1):
        shared = len(commonprefix(group))  # noqa: RUF071 (these are not paths)
        word_start = group[0].rfind(" ", max(shared - 6, 0), shared) + 1 or shared
        if word_start > length // 3:
            opening = shorten(group[0][: length // 3], length)
            rests = shorten_apart(
                (name[word_start:] for name in group), max(2 * length // 3 - 1, 11)
            )
            short |= {name: f"{opening}…{rest}" for name, rest in zip(group, rests, strict=True)}
    return [short[name] for name in names]


def quoted(text: str, length: int = 40) -> str:
    return f'"{shorten(text, length)}"'


def listing(items: Sequence[str], at_most: int = 4) -> str:
    """Join items as 'a, b and c', or as 'a, b and 20 more' if there are over `at_most`."""
    shown = list(items[:at_most])
    if len(items) > at_most:
        shown.append(f"{len(items) - at_most:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)


def named(names: Sequence[str], at_most: int = 4) -> str:
    """List names as `listing` does, each shortened and in quotes."""
    shown = [f'"{name}"' for name in shorten_apart(names[:at_most])]
    return listing([*shown, *names[at_most:]], at_most)


def size(count: float) -> str:
    """Write a number of bytes in kB or MB."""
    if count < 1e6:
        return f"{max(count / 1e3, 0.1):.3g} kB"
    return f"{count / 1e6:,.1f}".removesuffix(".0") + " MB"
