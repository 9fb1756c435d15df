import gzip

import pytest

from pca_core import DataError, Dialect, read_table
from pca_core.reading import ReadLimits

ROWS = [f"{n}.5,{n % 7}.25,name {n}" for n in range(60_000)]


def with_line(number, line):
    return "\n".join(["a,b,name", *ROWS[: number - 2], line, *ROWS[number - 2 :]])


@pytest.mark.parametrize("number", [3, 50_000, 60_002])
@pytest.mark.parametrize(
    ("line", "fault"), [("1.5,2.5,Lee, Ann", "has 4 fields"), ("1.5,Ann", "has 2 fields")]
)
def test_a_bad_line_is_named(read, number, line, fault):
    with pytest.raises(DataError, match=f"Line {number:,} {fault}"):
        read(with_line(number, line))


@pytest.mark.parametrize("number", [3, 50_000, 59_990])
def test_a_stray_quote_does_not_swallow_rows(read, number):
    table = read(with_line(number, '1.5,2.5,"Ann'))
    assert len(table) == 60_001
    assert table.texts[2][number - 2 : number].tolist() == ['"Ann', f"name {number - 2}"]
    assert f"on line {number:,}" in table.notes[0]


def test_ditto_marks_do_not_swallow_the_rows_between_them(read):
    table = read('a,b,site\n1.5,2,north\n2.5,3,"\n3.5,5,south\n4.5,7,"\n')
    assert table.values[:, 0].tolist() == [1.5, 2.5, 3.5, 4.5]


def test_a_cell_may_still_hold_several_lines(read):
    table = read('a,b,note\n1.5,2,"wet, then\ndry"\n2.5,3,calm\n3.5,5,calm\n')
    assert table.texts[2][0] == "wet, then\ndry"
    assert table.lines.tolist() == [2, 4, 5]


def test_a_stray_quote_in_an_uneven_line_is_named_and_can_be_skipped(read):
    text = with_line(9, '1.5,2.5,"Lee, Ann')
    with pytest.raises(DataError, match=r"Line 9 .* opens a quote"):
        read(text)
    assert len(read(text, Dialect(uneven="skip"))) == 60_000


def test_a_file_cut_short_is_noticed(read):
    with pytest.raises(DataError, match="Line 4 has 2 fields"):
        read("a,b,c\n1.5,2,3\n4.5,5,7\n7.5,8")


@pytest.mark.parametrize(("uneven", "rows"), [("skip", 60_000), ("pad", 60_001)])
def test_bad_lines_can_be_skipped_or_padded(read, uneven, rows):
    table = read(with_line(900, "1.5"), Dialect(uneven=uneven))
    assert len(table) == rows
    assert "line 900" in table.notes[0]


def test_an_odd_cell_deep_in_the_file_is_listed(read):
    assert read(with_line(50_000, "<LOD,1.5,x")).odd_cells[0] == (1, ((49_998, "<LOD"),))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\n  \n", "empty"),
        (b"a,b,c\n", "no rows of data"),
        (b"%PDF-1.7 ...", "a PDF"),
        (b'[\n {"a": 1}]', "JSON"),
        (b"PK\x03\x04 and no more", "damaged workbook"),
        (b"PAR1\x15 and no more", "Parquet file is damaged"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-9], "gzip file is damaged"),
        (bytes(range(256)) * 9, "not a text file"),
    ],
)
def test_what_is_not_a_table(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content)


def test_unpacking_stops_at_the_limit(write):
    with pytest.raises(DataError, match="over the limit of 2 MB"):
        read_table(write(gzip.compress(b"1,2\n" * 1_000_000)), limits=ReadLimits(2_000_000))
