"""Writes each language's cldr.words, and the date order in its language.toml, from Unicode CLDR.

npm install cldr-core cldr-dates-full && pip install unicode-rbnf
python3 scripts/cldr_words.py node_modules [LANGUAGE...]

With no language named, it renews those that have a cldr.words. A word that the language's own files
give the same tag is left out, as is one in their comment "# Not from CLDR: word | word".
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from unicode_rbnf import RbnfEngine  # type: ignore[import-not-found,unused-ignore]

LANGUAGES = Path(__file__).parents[1] / "data/language"
HEADING = "# From Unicode CLDR (Unicode License v3). scripts/cldr_words.py writes this file.\n"
OMITTED = "# Not from CLDR"
WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
UNITS = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"]
# Each part of the day, by the hour before which the middle of a CLDR period lies.
PARTS = [
    (5, "small_hours"),
    (11.5, "morning"),
    (13.5, "midday"),
    (18, "afternoon"),
    (24, "evening"),
]
# How German is typed on a keyboard without its letters.
TRANSLITERATED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})

Meanings = Iterator[tuple[str, str]]


def names(calendar: dict[str, Any]) -> Meanings:
    for tag, table in (("month", calendar["months"]), ("weekday", calendar["days"])):
        for context in table.values():
            for key, wide in context["wide"].items():
                meaning = f"{tag}={WEEKDAYS.index(key) + 1 if key in WEEKDAYS else key}"
                short = context["abbreviated"][key].rstrip(".")
                yield meaning, wide
                if short != wide and short.isalpha() and len(short) > 1:
                    yield f"{meaning} abbreviation weak", short


def relative_words(fields: dict[str, Any]) -> Meanings:
    for offset in range(-2, 3):
        yield f"day_offset={offset}", fields["day"].get(f"relative-type-{offset}", "")
    yield "now", fields["second"]["relative-type-0"]


def units(fields: dict[str, Any]) -> Meanings:
    for unit in UNITS:
        singular = fields[unit]["displayName"].lower()
        yield f"unit={unit}", singular
        for tense in ("future", "past"):
            pattern = fields[unit][f"relativeTime-type-{tense}"]["relativeTimePattern-count-other"]
            plural = pattern.split("{0}")[1].split()[0].lower()
            if plural != singular:
                yield f"unit={unit} plural", plural


def day_periods(calendar: dict[str, Any], rules: dict[str, Any]) -> Meanings:
    for key, word in calendar["dayPeriods"]["stand-alone"]["wide"].items():
        rule = rules.get(key, {})
        if "_at" in rule:
            yield f"named_hour={int(rule['_at'][:2]) or 24}", word
        elif rule:
            start, end = int(rule["_from"][:2]), int(rule["_before"][:2])
            middle = (start + end) / 2
            part = "night" if end < start else next(name for hour, name in PARTS if middle < hour)
            yield f"day_part={part}", word


def numbers(language: str) -> Meanings:
    engine = RbnfEngine.for_language(language)
    spellings = [name for name in engine.rulesets if not re.search("plural|year", name)]
    for tag, values in (
        ("cardinal", range(100)),
        ("hundreds", range(100, 1000, 100)),
        ("ordinal", range(1, 32)),
    ):
        kind = (
            "spellout-ordinal" if tag == "ordinal" else ("spellout-cardinal", "spellout-numbering")
        )
        for value in values:
            for name in (one for one in spellings if one.startswith(kind)):
                word = engine.format_number(value, ruleset_names=[name]).text
                yield f"{tag}={value}", word.replace("\u00ad", "")


def own_words(folder: Path) -> set[tuple[str, str]]:
    files = (one for one in folder.glob("*.words") if one.name != "cldr.words")
    lines = (line.split(": ", 1) for one in files for line in one.read_text().splitlines())
    return {
        (tag.split("=")[0], word.strip())
        for line in lines
        if len(line) == 2 and (line[0] == OMITTED or not line[0].startswith("#"))
        for tag in line[0].split()
        for word in line[1].split("|")
    }


def write(packages: Path, language: str) -> None:
    def table(name: str) -> Any:
        file = packages / "cldr-dates-full/main" / language / name
        return json.loads(file.read_text())["main"][language]["dates"]

    calendar = table("ca-gregorian.json")["calendars"]["gregorian"]
    fields = table("dateFields.json")["fields"]
    periods = json.loads((packages / "cldr-core/supplemental/dayPeriods.json").read_text())
    meanings = [*names(calendar), *relative_words(fields)]
    meanings += day_periods(calendar, periods["supplemental"]["dayPeriodRuleSet"][language])
    # Where a month is a number and a unit, rules read it, and put its numbers together too.
    if calendar["months"]["format"]["wide"]["1"].isalpha():
        meanings += [*units(fields), *numbers(language)]

    folder = LANGUAGES / language
    own = own_words(folder)
    lines: dict[str, dict[str, None]] = {}
    for meaning, spelled in meanings:
        word = spelled.lower().replace("-", " ").replace("’", "'")
        if (
            re.fullmatch(r"\S\D*", word)
            and not word[0].isdigit()
            and not own & {(re.split("[= ]", meaning)[0], word), ("CLDR", word)}
        ):
            typed = word.translate(TRANSLITERATED) if language == "de" else word
            lines.setdefault(meaning, {}).update({word: None, typed: None})
    rows = "".join(f"{meaning}: {' | '.join(words)}\n" for meaning, words in lines.items())
    (folder / "cldr.words").write_text(HEADING + rows)

    order = "".join(dict.fromkeys(re.findall("[ymd]", calendar["dateFormats"]["short"].lower())))
    settings = folder / "language.toml"
    kept = re.sub(r"date_order = .*\n", "", settings.read_text())
    settings.write_text(f'{kept}date_order = "{order}"\n')


if __name__ == "__main__":
    for name in sys.argv[2:] or sorted(one.parent.name for one in LANGUAGES.glob("*/cldr.words")):
        write(Path(sys.argv[1]), name)
