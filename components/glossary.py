"""Terms that explain themselves on hover, tap and focus."""

from typing import Any

from dash import html

MEANINGS = {
    "active": "Active columns are the ones that the PCA is computed from.",
    "component": "A new axis: a weighted sum of the columns. The first follows the most variance, "
    "and each later one the most that is left, at right angles to those before.",
    "covariance": "How two columns vary together: the sum of the products of their centered "
    "values, divided by n − 1. For standardized columns it is their correlation.",
    "communality": "The share of a column's variance that the kept components hold.",
    "cos2": "How well a row or a column is shown: the share of its squared length that lies "
    "along these components.",
    "off this plane": "Most of such a row's difference from the mean lies along other components, "
    "so this plot hides it: its cos² is under 0.5.",
    "weight": "How much of a column goes into a component. A row's score is the sum of its "
    "centered values, each times its weight.",
    "bootstrap": "The PCA is redone on rows drawn at random, with replacement. An interval holds "
    "the middle 95 % of the answers.",
    "eta2": "η²: the share of a component's variance that lies between the groups' means.",
    "kmo": "Kaiser–Meyer–Olkin: near 1 if the correlations are shared among many columns, and "
    "poor below 0.5.",
    "parallel": "Each column is shuffled, which destroys all correlation. A component counts if "
    "its λ is above 95 % of those that such noise gives.",
    "q": "The squared distance of a row from the kept components. It is large if the row breaks "
    "the usual pattern.",
    "t2": "Hotelling's T²: the squared distance of a row from the mean along the kept "
    "components, in standard deviations.",
    "varimax": "Turns the kept components so that each column belongs to as few as possible. "
    "Together they hold the same variance as before.",
    "eigenvalue": "λ, the variance of the rows along a component (divisor n − 1).",
    "eigenvector": "A direction that the covariance matrix stretches but does not turn: one of "
    "the cloud's own axes. Its entries are the columns' weights.",
    "imputed": "A missing value was filled in with an estimate.",
    "mean": "The average of each column: the cloud's balance point.",
    "role": "Active columns make the PCA. Supplementary numbers and groups can colour the points "
    "without affecting it, and a label names them. Ignored columns play no part.",
    "scale": "Standardize divides each column by its standard deviation, so that all count "
    "equally whatever their units. Center only keeps the units, so widely spread ones count more.",
    "shadow": "The real arrows are perpendicular, in a space with one direction for each column. "
    "A plot of two columns shows them shorter and at other angles, as a wall shows a shadow.",
    "sd": "The standard deviation: a typical distance from the mean. Along a component it is √λ.",
    "standardized": "Each value becomes a z-score: how many standard deviations it lies above or "
    "below its column's mean. Columns in any units can then be compared.",
    "centered": "Each column's mean is subtracted, which moves the cloud to 0.",
    "scree plot": "A bar for each component's share of the variance. It is named after the rubble "
    "at the foot of a cliff: the small components that can be left out.",
    "snv": "Standard normal variate: standardize each row, to remove a spectrum's offset and gain.",
    "uncorrelated": "No straight-line trend is left between them. They may still depend on each "
    "other in other ways.",
    "variance": "The sum of squared distances from the mean, divided by n − 1. PCA shares out the "
    "columns' total variance among the components.",
}


def term(text: str, key: str | None = None) -> html.Span:
    """Return a word that shows its meaning: the entry of MEANINGS under `key`, or under `text`."""
    meaning = MEANINGS[key or text]
    attributes: dict[str, Any] = {"data-meaning": meaning, "aria-description": meaning}
    return html.Span(text, className="term", tabIndex=0, **attributes)
