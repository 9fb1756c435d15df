import tracemalloc

from components.figures.base.colours import colour_rows
from pca_core import analyze


def test_one_very_long_id_costs_no_more_than_its_length(read):
    ids = ["a" * 50_000, *(f"id{n}" for n in range(1, 2000))]
    rows = "".join(f"{name},{n % 17}.5,{n % 13}.25\n" for n, name in enumerate(ids))
    analysis = analyze(read("id,x,y\n" + rows))
    tracemalloc.start()
    colouring = colour_rows(analysis, 0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [colouring.swatches[n].name for n in (0, -1)] == [ids[0], "1,989 others"]
    assert peak < 10e6
