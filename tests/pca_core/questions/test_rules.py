"""Each rule asks where it should, and leaves its look-alike alone."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from eigenlens.command import main
from pca_core import DataError, Dialect, Recipe, Roles, analyze, read_table
from pca_core.analysis import arrange
from pca_core.examples import EXAMPLES
from pca_core.questions import Situation, open_questions

N = 60
RANDOM = np.random.default_rng(0)
SIZE = RANDOM.normal(size=(N, 1))
MEASURED = pd.DataFrame(
    (SIZE * [3, 9, 1, 5] + RANDOM.normal([50, 200, 9, 75], [3, 9, 1, 5], (N, 4))).round(1),
    columns=["length", "mass", "girth", "span"],
)
NAMED = MEASURED.set_axis([f"Tree {n}" for n in range(N)]).rename_axis("tree")
COUNTS = pd.DataFrame(
    (RANDOM.lognormal(5, 2, (200, 1)) * RANDOM.lognormal(0, 0.3, (200, 6))).round(2) + 1,
    index=pd.Index([f"Zq{n}x" for n in range(200)], name="symbol"),
    columns=["wt_1", "wt_2", "wt_3", "ko_1", "ko_2", "ko_3"],
)
GOALS = pd.DataFrame(RANDOM.poisson([30, 4, 1, 0.4], (N, 4)), columns=list("abcd"))
LONG = NAMED[:12].reset_index().melt("tree", var_name="trait", value_name="reading")
BY_SEASON = pd.concat([LONG.assign(season="Total"), LONG.assign(season="Dry", reading=1.5)])
RATINGS = (SIZE + RANDOM.normal(0, 0.5, (N, 4)) + 1.5).clip(0, 2).astype(int)


def csv(frame):
    return frame.to_csv(index=frame.index.name is not None)


def beside(**columns):
    """Return a CSV with these columns in front of the ordinary measurements."""
    return csv(pd.concat([pd.DataFrame(columns), MEASURED], axis=1))


def hiding_a_row():
    MEASURED.to_excel(file := io.BytesIO(), index=False)
    book = openpyxl.load_workbook(file)
    book.active.row_dimensions[2].hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


def situation(table, dialect=Dialect(), recipe=Recipe()):
    try:
        analysis = analyze(table, recipe)
    except DataError:
        analysis = None
    return Situation(dialect, recipe, table, *arrange(table, recipe), analysis)


def topics(table, recipe=Recipe()):
    questions = open_questions(situation(table, recipe=recipe))
    return [question.topic.split()[0] for question in questions]


FEATURES = COUNTS.assign(length=RANDOM.uniform(300, 9000, 200).round(), score=RANDOM.random(200))
TWO_MEASURES = pd.concat([COUNTS.add_prefix("Peptides ") % 9, COUNTS.add_prefix("LFQ ")], axis=1)
SPECTRA = pd.DataFrame(RANDOM.normal(size=(30, 4)), pd.Index(range(400, 460, 2), name="nm"))
GAPPY = MEASURED.assign(span=MEASURED["span"].mask(np.arange(N) % 5 < 2))
TRACES = MEASURED.assign(girth=MEASURED["girth"].mask(np.arange(N) < 3))
NINES = pd.DataFrame(RANDOM.integers(1, 6, (N, 4))).add_prefix("q").astype(float)
NINES.iloc[:3, 0] = 9

MARKS = pd.DataFrame((SIZE * 8 + RANDOM.normal(65, 6, (N, 5))).round(), NAMED.index)
PLACES = np.repeat(list("ABCDEFGHIJKLMNOPQRST"), 3)

# Each case is a file, the topics asked in turn, and the table that the suggested answers give.
DOUBTFUL = {
    "hidden": (hiding_a_row(), ["hidden"], MEASURED[1:]),
    "long": (csv(LONG), ["long"], MEASURED[:12]),
    "long with a breakdown": (csv(BY_SEASON), ["long", "several"], MEASURED[:12]),
    "long counts": (
        csv(GOALS.reset_index(names="plot").melt("plot", var_name="species").query("value > 0")),
        ["long", "absent"],
        GOALS,
    ),
    "samples": (csv(COUNTS), ["sideways"], COUNTS.T),
    "samples beside descriptions": (csv(FEATURES), ["sideways"], COUNTS.T),
    "samples with two measures": (csv(TWO_MEASURES.rename_axis("Protein")), ["sideways"], COUNTS.T),
    "spectra in columns": (csv(SPECTRA.add_prefix("s")), ["sideways"], SPECTRA.T),
    "total": (csv(NAMED) + "Total,9000,90000,900,9000\n", ["summaries"], MEASURED),
    "dash": (csv(GOALS.replace(0, "-")), ["dashes"], GOALS),
    "blank": (
        csv(NAMED[[]].assign(**GOALS.where(GOALS > 0).set_axis(NAMED.index))),
        ["blanks"],
        GOALS,
    ),
    "second header": (
        csv(MEASURED[:30]) + csv(MEASURED[30:].iloc[:, ::-1]),
        ["second"],
        MEASURED[:30],
    ),
    "limits": (csv(NAMED).replace("\n", "\nBG,0.1,0.5,0.1,0.2\n", 1), ["summaries"], MEASURED),
    "two codes": (
        csv(NINES.mask(NINES.index.to_series().isin([3, 4]), 8, axis=0)),
        ["code"],
        NINES[5:],
    ),
    "samples under their labels": (
        csv(MARKS.add_prefix("S")).replace("\n", "\nLabel,0,0,0,1,1\n", 1),
        ["sideways"],
        MARKS.T,
    ),
    "a code for a name": (
        csv(MEASURED.assign(land=PLACES, iso=np.repeat(range(4, 900, 45), 3))),
        ["id"],
        MEASURED,
    ),
    "undetected": (
        csv(TRACES.astype(object).fillna("<LOD")),
        ["undetected"],
        TRACES.fillna(TRACES["girth"].min() / 2),
    ),
    "code": (csv(NINES), ["code"], NINES[3:]),
    "answers": (
        csv(pd.DataFrame(np.array(["koskaan", "joskus", "aina"])[RATINGS]).add_prefix("q")),
        ["answers"],
        pd.DataFrame(RATINGS),
    ),
    "id": (beside(puu=RANDOM.choice(9000, N, replace=False) + 1000), ["id"], MEASURED),
    "year": (beside(planted=RANDOM.integers(1950, 2010, N)), ["years"], MEASURED),
    "degrees": (
        beside(Breite=RANDOM.normal(48, 0.5, N).round(5), Länge=RANDOM.normal(11, 0.7, N).round(5)),
        ["coordinates"],
        MEASURED,
    ),
    "grid": (
        beside(RW=RANDOM.normal(45e4, 9e3, N).round(), HW=RANDOM.normal(53e5, 9e3, N).round()),
        ["coordinates"],
        MEASURED,
    ),
    "class": (beside(blight=RANDOM.integers(0, 3, N)), ["class"], MEASURED),
    "gaps": (csv(GAPPY), ["gaps"], MEASURED.drop(columns="span")),
}
PANEL = MEASURED.assign(country=np.repeat(list("ABCDEF"), 10), year=[*range(2001, 2011)] * 6)
# Files that resemble a doubtful one, but must raise no question.
CLEAN = {
    "measurements": csv(NAMED),
    "marks, which are alike": csv(MARKS.add_prefix("Exam ")),
    "alike columns with units": csv(MARKS.add_prefix("m")).replace("\n", "\n,kg,kg,kg,cm,cm\n", 1),
    "a series by year": csv(COUNTS.set_axis(range(2001, 2007), axis=1)),
    "a panel with several measurements": csv(PANEL),
    "a dash far from 0": csv(TRACES.astype(object).fillna("-")),
    "a dash beside true zeros": csv(
        GOALS.astype(object).mask(GOALS == 2, "-")[["a", "c", "d"]][:9]
    ),
    "a first column of populations": beside(people=RANDOM.lognormal(12, 1.5, N).round()),
    "a first column that goes with the rest": beside(cost=(SIZE[:, 0] * 4e3 + 2e4).round()),
    "weights near 2000 with decimals": beside(grams=RANDOM.normal(1990, 9, N).round(1)),
    "fine measurements": beside(ph=RANDOM.normal(7, 0.3, N).round(5), t=RANDOM.normal(7.5, 1, N)),
    "a count": beside(visits=RANDOM.poisson(0.9, N)),
    "ratings among ratings": csv(NINES[3:]),
    "a few yes-or-no columns": beside(**{name: RANDOM.choice(["yes", "no"], N) for name in "wxyz"}),
    "ratings with gaps": csv(NINES[3:].mask(RANDOM.random((N - 3, 4)) < 0.07)),
    "the same header twice": csv(MEASURED[:30]) + csv(MEASURED[30:]),
    "words in no order": beside(**{name: RANDOM.choice(list("pqrst"), N) for name in "wxyz"}),
    "samples called Probe": csv(MARKS.add_prefix("m").rename_axis("Probe")),
    "measurements of each site": csv(
        MEASURED.assign(site=PLACES).assign(
            altitude=np.repeat(range(400, 1300, 45), 3), rain=np.repeat(range(900, 600, -15), 3)
        )
    ),
    "a few gaps": csv(TRACES),
}


@pytest.mark.parametrize(("content", "asked", "wanted"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_the_suggested_answers_give_the_right_table(write, capsys, content, asked, wanted):
    path, dialect, recipe, options = write(content), Dialect(), Recipe(), []
    for topic in asked:
        question = next(open_questions(situation(read_table(path, dialect), dialect, recipe)))
        assert question.topic.split()[0] == topic
        assert question.answers[-1][1:] == (dialect, recipe, ())
        _, dialect, recipe, more = question.answers[0]
        options += more
    eigenvalues = np.linalg.eigvalsh(wanted.corr())[::-1][:2]
    assert_allclose(analyze(read_table(path, dialect), recipe).result.eigenvalues[:2], eigenvalues)
    main(["fit", str(path), "--json", *options])
    assert_allclose(json.loads(capsys.readouterr().out)["eigenvalues"][:2], eigenvalues)


@pytest.mark.parametrize("content", CLEAN.values(), ids=CLEAN)
def test_a_look_alike_gets_no_question(read, content):
    assert topics(read(content)) == []


@pytest.mark.parametrize(
    ("name", "recipe", "asked"),
    [
        ("wine", Recipe(scale="center"), ["dominant"]),
        ("meat-spectra", Recipe(roles=Roles(active="1-100")), ["spectrum"]),
        *[(name, example.recipe, []) for name, example in EXAMPLES.items()],
    ],
)
def test_the_examples(name, recipe, asked):
    assert topics(EXAMPLES[name].table(), recipe) == asked


def test_an_answered_question_is_not_asked_again(read):
    now = situation(read(DOUBTFUL["year"][0]))
    assert not list(open_questions(now, [next(open_questions(now)).topic]))


def test_the_command_lists_questions_and_names_the_pivot_when_it_refuses(write, capsys):
    main(["fit", str(write(csv(COUNTS))), "--json"])
    (question,) = json.loads(capsys.readouterr().out)["questions"]
    assert question["options"] == ["--transpose"]
    assert "6 columns" in question["text"]
    with pytest.raises(SystemExit, match="2"):
        main(["fit", str(write(csv(LONG)))])
    assert "--pivot tree,trait,reading" in capsys.readouterr().err
