"""Put answers such as "Strongly disagree" and "Agree", or "Never" and "Often", in order."""

import re
from collections.abc import Collection

NO_ANSWER = re.compile(
    r"|n/?a|nan|-+|\?"
    r"|.*(do(n.?t| not) know|can.?t (say|choose)|not applicable|does(n.?t| not) apply"
    r"|no (answer|response|opinion)|(prefer|rather) not|refus|not (asked|answered)|skipped|missing"
    r"|weiß nicht|keine angabe|ne sais pas|no sabe).*|dk|iap|unknown",
    re.IGNORECASE,
)
_MIDDLE = re.compile(
    r"neutral.*|neither\b.*|undecided|unsure|not sure|uncertain|indifferent|neutre|neutro"
    r"|ni .* ni .*|weder.*|teils.*"
)
FEWEST_STEPS = 3  # two answers make groups, not a scale
# Words that weaken or strengthen an answer; one with none of them has the plain strength.
_STRENGTHS = {
    r"slightly|a little|mildly": 1,
    r"somewhat|moderately|fairly|rather|partly|partially|tend to|mostly|eher|plutôt|algo": 2,
    r"very( much)?|strongly|highly|sehr|très|muy": 4,
    r"extremely|completely|totally|fully|definitely|entirely|at all|totalmente|tout à fait"
    r"|du tout|voll( und ganz)?|völlig|(überhaupt|gar)": 5,
}
_PLAIN_STRENGTH = 3
_NEGATION = re.compile(r"\b(not|nicht|pas|no) |\b(dis|des|un|in|im)(?=\w{4})")
_FILLER = re.compile(r"\b(i|am|do|de|en)\b")
# Each ladder's rungs, from low to high. Alternatives share a rung.
_LADDERS = [
    "never|none of the time, almost never|very rarely|hardly ever, "
    "rarely|seldom|a little of the time, occasionally, sometimes|some of the time, "
    "about half the time, fairly often|often|frequently, "
    "very often|very frequently|usually|most of the time, almost always, always|all (of )?the time",
    "not at all, several days, more than half the days, nearly every day",
    "never, less than once a month, monthly|once a month, weekly|once a week, daily|every day",
    "not at all|none( at all)?, very little, a little( bit)?|slightly, somewhat|some, "
    "moderately|a moderate amount, quite a (bit|lot)|much, a lot|very( much)?, "
    "extremely|a great deal",
    "terrible|very (poor|bad), poor|bad, below average, fair, average|neutral|ok(ay)?, "
    "above average, good, very good, excellent, outstanding",
]
# This ladder names treatments as often as answers, so it only ever suggests an order.
_AMOUNTS = "very low|lowest, low|small, medium|moderate|mid(dle)?, high|large, very high|highest"


def scale_of(answers: Collection[str]) -> dict[str, float] | None:
    """Return a score from 1 for each answer, or None unless they are steps of one rating scale."""
    phrases = {answer: _phrase(answer) for answer in answers}
    for ladder in _LADDERS:
        if places := _on_ladder(phrases, ladder):
            return _ranked(places, set(places.values()))
    places = _for_or_against(phrases)
    if not places:
        return None
    steps = set(places.values())
    # If nobody chose "Strongly disagree", it was still on offer opposite "Strongly agree".
    is_two_sided = sum(step < 0 for step in steps) > 1 or 0 in steps or len(steps) == 3
    return _ranked(places, steps | {-step for step in steps} if is_two_sided else steps)


def likely_order(answers: Collection[str]) -> dict[str, float]:
    """Return scores to suggest for any words: by meaning if it is known, else as listed."""
    given = [answer for answer in answers if not NO_ANSWER.fullmatch(answer)]
    places = _on_ladder({answer: _phrase(answer) for answer in given}, _AMOUNTS)
    places = places or {answer: place for place, answer in enumerate(given)}
    return scale_of(given) or _ranked(places, set(places.values()))


def _phrase(answer: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", answer[:80].lower()))


def _on_ladder(phrases: dict[str, str], ladder: str) -> dict[str, int] | None:
    """Return each answer's rung, or None unless all are on the ladder and use enough of it."""
    rungs, places = ladder.split(", "), {}
    for answer, phrase in phrases.items():
        place = next((n for n, rung in enumerate(rungs) if re.fullmatch(rung, phrase)), None)
        if place is None:
            return None
        places[answer] = place
    return places if len(set(places.values())) >= FEWEST_STEPS else None


def _for_or_against(phrases: dict[str, str]) -> dict[str, int] | None:
    """Return signed strengths if all answers say one thing or its opposite, such as agree."""
    stems, strengths = {}, {}
    for answer, phrase in phrases.items():
        if not _MIDDLE.fullmatch(phrase):
            strengths[answer], stems[answer] = _without_strength(phrase)
    if not stems:
        return None
    stem = min(stems.values(), key=len)
    places = dict.fromkeys(phrases, 0)
    for answer, words in stems.items():
        if words != stem and _NEGATION.sub("", words, count=1) != stem:
            return None
        places[answer] = strengths[answer] if words == stem else -strengths[answer]
    return places if len(set(places.values())) >= FEWEST_STEPS else None


def _without_strength(phrase: str) -> tuple[int, str]:
    """Split a phrase such as "strongly agree" into its strength and the remaining words."""
    found = _PLAIN_STRENGTH
    for words, strength in _STRENGTHS.items():
        rest, count = re.subn(rf"\b({words})\b", "", phrase)
        if count:
            # "Not very useful" is milder than "not useful".
            found = 1 if phrase.startswith("not very") else strength
            phrase = rest
    return found, " ".join(_FILLER.sub("", phrase).split())


def _ranked(places: dict[str, int], steps: set[int]) -> dict[str, float]:
    """Replace each answer's place by its rank among the steps, from 1."""
    ordered = sorted(steps)
    return {answer: ordered.index(place) + 1 for answer, place in places.items()}
