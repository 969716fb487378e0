"""The whole product in each language. The dates were worked out from a calendar."""

import json
import string
import tomllib
from pathlib import Path

import pytest

from program import batch

DATA = Path(__file__).parents[2] / "data/language"
LANGUAGES = sorted(one.parent.name for one in DATA.glob("*/language.toml"))
WEDNESDAY = {"as_of": "2026-03-25T10:00:00Z", "time_zone": "UTC"}

# A request for 15:00 on the day after tomorrow, an answer that calls March 27 a Monday, and a
# prompt with a fixed date.
SAID = {
    "es": ("Resérvame una mesa pasado mañana a las 15:00", "El 27 de marzo de 2026 es lunes.", "Hoy es 3 de enero de 2025."),
    "pt": ("Marque uma consulta depois de amanhã às 15h", "O dia 27 de março de 2026 é uma segunda-feira.", "Hoje é 3 de janeiro de 2025."),
    "fr": ("Réserve-moi une table après-demain à 15h", "Le 27 mars 2026 est un lundi.", "Aujourd'hui, c'est le 3 janvier 2025."),
    "de": ("Buche mir übermorgen um 15 Uhr einen Tisch", "Der 27. März 2026 ist ein Montag.", "Heute ist der 3. Januar 2025."),
    "it": ("Prenotami un tavolo dopodomani alle 15:00", "Il 27 marzo 2026 è un lunedì.", "Oggi è il 3 gennaio 2025."),
    "nl": ("Reserveer overmorgen om 15:00 een tafel voor mij", "27 maart 2026 is een maandag.", "Vandaag is het 3 januari 2025."),
    "ko": ("모레 15시에 자리 예약해 줘", "2026년 3월 27일은 월요일입니다.", "오늘은 2025년 1월 3일입니다."),
    "ja": ("明後日の15時に席を予約して", "2026年3月27日は月曜日です。", "今日は2025年1月3日です。"),
}  # fmt: skip


def ask(op, **fields):
    (reply,) = batch([{"op": op, **WEDNESDAY, **fields}])
    return reply


def user(text):
    return {"role": "user", "content": text}


def codes_of(messages):
    return [one["code"] for one in ask("check", messages=messages)["findings"]]


def file_of(language, name):
    return tomllib.loads((DATA / language / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_has_every_sentence_and_list(language):
    def shape(value):
        fields = string.Formatter().parse(value) if isinstance(value, str) else []
        return type(value), sorted(name for _, name, _, _ in fields if name is not None)

    own, english = (file_of(one, "wording.toml") for one in (language, "en"))

    assert {key: shape(own[key]) for key in own} == {key: shape(english[key]) for key in english}
    assert file_of(language, "lists.toml").keys() == file_of("en", "lists.toml").keys()


@pytest.mark.parametrize("language", SAID)
def test_the_note_is_in_the_users_language_with_no_locale(language):
    note = ask("read", messages=[user(SAID[language][0])])["note"]

    assert file_of(language, "wording.toml")["now"].split("{")[0] in note
    assert "2026-03-27" in note
    assert "15:00" in note


@pytest.mark.parametrize("language", SAID)
def test_a_call_on_the_wrong_day_is_caught(language):
    def booking(start):
        function = {"name": "book", "arguments": json.dumps({"start": start})}
        call = {"id": "1", "type": "function", "function": function}
        return [user(SAID[language][0]), {"role": "assistant", "tool_calls": [call]}]

    assert codes_of(booking("2026-03-26T15:00")) == ["wrong_day"]
    assert codes_of(booking("2026-03-27T15:00")) == []


@pytest.mark.parametrize("language", SAID)
def test_a_wrong_weekday_is_caught(language):
    answer = {"role": "assistant", "content": SAID[language][1]}

    assert codes_of([user("?"), answer]) == ["wrong_weekday"]


@pytest.mark.parametrize("language", SAID)
def test_lint_finds_a_fixed_today(language):
    findings = ask("lint", text=SAID[language][2])["findings"]

    assert any("2025" in one["text"] for one in findings)


@pytest.mark.parametrize("language", SAID)
def test_a_memory_is_aged(language):
    (aged,) = ask("age", facts=[{"text": SAID[language][0], "said_at": "2026-01-05T10:00:00Z"}])[
        "facts"
    ]

    assert "2026-01-07" in aged["text"]


def test_a_short_message_takes_the_conversations_language():
    asked = [
        user("Ich möchte bitte einen Tisch reservieren."),
        {"role": "assistant", "content": "Wann?"},
    ]

    assert "2026-03-26" in ask("read", messages=[*asked, user("ok morgen")])["note"]


@pytest.mark.parametrize(
    "text",
    [
        "Husk mig på at ringe til banken i morgen",
        "Recorda'm que he de trucar al banc el 5 de març",
        "Herinner my om die bank op Maandag te bel asseblief",
        "Amintește-mi să sun la bancă pe 5 mai",
    ],
)
def test_a_neighbouring_language_gets_the_time_alone(text):
    assert "\n" not in ask("read", messages=[user(text)])["note"]
