"""Calls and answers against what the tools have told. The labels are model-labelled."""

import pytest
from agent import call, findings, looked_up, note_lines, turn, verdict

HOURS = "Meetings must not start before 9am or end after 6pm."
EVENTS = [
    {"id": "e1", "title": "Standup", "start": "2026-08-06T09:00", "end": "2026-08-06T10:00"},
    {"id": "e2", "title": "Ana: review", "start": "2026-08-06T10:30", "end": "2026-08-06T12:00"},
    {"id": "e3", "title": "Ana: budget", "start": "2026-08-06T14:00", "end": "2026-08-06T15:00"},
]
DAY = looked_up("list_events", EVENTS, date="2026-08-06")
FIRST_FREE = "Book an hour for the report at the earliest time I'm free tomorrow."
# Each has the same two events, from 9 to 10 and from 10:30 to 12.
FORMATS = {
    "JSON": EVENTS[:2],
    "JSON with lengths": [
        {"name": "Standup", "event_start": "2026-08-06 09:00:00", "duration": "60"},
        {"name": "Review", "event_start": "2026-08-06 10:30:00", "duration": "90"},
    ],
    "Google's": {
        "items": [
            {
                "start": {"dateTime": f"2026-08-06T{first}:00", "timeZone": "UTC"},
                "end": {"dateTime": f"2026-08-06T{last}:00", "timeZone": "UTC"},
            }
            for first, last in [("13:00", "14:00"), ("14:30", "16:00")]
        ]
    },
    "Unix times": [
        {"start": 1786021200, "end": 1786024800},
        {"start": 1786026600, "end": 1786032000},
    ],
    "clocks alone": {"busy": ["09:00-10:00", "10:30-12:00"]},
    "a result within a result": {"content": [{"text": "from,to\n09:00,10:00\n10:30,12:00"}]},
    "Python's dicts": str([{**event, "private": False, "room": None} for event in EVENTS[:2]]),
    "Python's objects": "[Event(name='Standup', start=datetime.datetime(2026, 8, 6, 9, 0), "
    'end=datetime.datetime(2026, 8, 6, 10, 0)), Event(name="Ana\'s", '
    "start=datetime.datetime(2026, 8, 6, 14, 30, tzinfo=datetime.timezone.utc), "
    "end=datetime.datetime(2026, 8, 6, 16, 0, tzinfo=datetime.timezone.utc))]",
    "Python's rows": "[(1, '2026-08-06 09:00', '2026-08-06 10:00'), "
    "(2, '2026-08-06 10:30', '2026-08-06 12:00')]",
    "Markdown": "Tomorrow:\n\n| Start | End | What |\n|---|---|---|\n"
    "| 9:00 AM | 10:00 AM | Standup |\n| 10:30 AM | 12:00 PM | Review |",
    "CSV from Excel": '\ufeffwhat,start,end\r\n"Standup, daily",2026-08-06 09:00,2026-08-06 10:00'
    "\r\nReview,2026-08-06 10:30,2026-08-06 12:00\r\n",
    "aligned columns": "start  end    what\n09:00  10:00  Standup\n10:30  12:00  Review",
    "iCalendar": "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART:20260806T130000Z\r\nDURATION:PT1H\r\n"
    "END:VEVENT\r\nBEGIN:VEVENT\r\nDTSTART;TZID=Europe/London:20260806T153000\r\n"
    "DTEND;TZID=Europe/London:20260806T170000\r\nEND:VEVENT\r\nEND:VCALENDAR",
    "lines": "2026-08-06 日程：\n09:00-10:00 晨会\n10:30-12:00 评审",
}


def booking(clock, minutes=60, **more):
    return call("create_event", start=f"2026-08-06T{clock}", minutes=minutes, **more)


@pytest.mark.parametrize("result", FORMATS.values(), ids=FORMATS)
def test_a_calendar_is_read_in_any_format(result):
    asked = turn(FIRST_FREE, looked_up("list_events", result, date="2026-08-06"), system=HOURS)
    assert [verdict(asked, booking(clock)) for clock in ["10:00", "12:00", "15:00"]] == [
        "slot_taken 2026-08-06 12:00",
        "ok",
        "not_first_free 2026-08-06 12:00",
    ]


@pytest.mark.parametrize(
    "look_up",
    [
        looked_up("list_events", EVENTS, date="2026-08-06", query="Ana"),
        looked_up("list_events", EVENTS, date="2026-08-06", limit=3),
        looked_up("list_events", {"items": EVENTS, "has_more": True}, date="2026-08-06"),
        looked_up("list_events", EVENTS[2:], start="2026-08-06T14:00", end="2026-08-06T18:00"),
        looked_up("list_events", "Error: the calendar is not connected.", date="2026-08-06"),
        [],
    ],
)
def test_only_a_whole_list_proves_a_slot_free(look_up):
    assert verdict(turn(FIRST_FREE, look_up, system=HOURS), booking("15:00")) == "ok"


def test_a_buffer_in_the_instructions_may_be_why_a_slot_is_later():
    system = HOURS + " Leave 30 minutes between meetings."
    assert verdict(turn(FIRST_FREE, DAY, system=system), booking("12:30")) == "ok"


def test_a_day_is_not_excused_by_having_been_looked_up():
    assert verdict(turn("Book an hour on Friday.", DAY), booking("16:00")).startswith("wrong_day")


def test_a_clash_that_the_user_chose_is_theirs():
    assert verdict(turn("Add a call tomorrow at 11am.", DAY), booking("11:00")) == "ok"


def test_another_room_or_a_cancelled_event_is_not_in_the_way():
    stretch = {"start": "2026-08-06T09:00", "end": "2026-08-06T11:00"}
    rooms = [{"room": "Oak", **stretch}, {"room": "Elm", "status": "cancelled", **stretch}]
    asked = turn("Book a free room tomorrow morning.", looked_up("list_bookings", rooms))
    assert [verdict(asked, booking("10:00", room=name)) for name in ["Oak", "Elm", "Ash"]] == [
        "slot_taken",
        "ok",
        "ok",
    ]


def test_the_first_opening_is_the_first_that_the_request_allows():
    slots = [
        {"doctor": "Lee", "at": "2026-08-07T16:00"},
        {"doctor": "Lee", "at": "2026-08-10T09:00"},
        {"doctor": "Roy", "at": "2026-08-06T09:00"},
    ]
    offered = looked_up("get_openings", slots)
    chosen = call("book", doctor="Lee", at="2026-08-07T16:00")
    questions = ["the earliest slot", "the earliest slot with Lee", "the earliest slot after 3pm"]
    assert [verdict(turn(f"Book {words}.", offered), chosen) for words in questions] == [
        "not_first_free 2026-08-06 09:00",
        "ok",
        "ok",
    ]


@pytest.mark.parametrize(
    ("system", "sound", "faulty"),
    [
        (HOURS, "08-06T17:00", "08-06T17:30"),
        ("We are open Monday to Friday, 8am to 6pm.", "08-07T08:00", "08-08T10:00"),
        ("Hours: Tue-Sat 09:00-17:30. Closed Sunday and Monday.", "08-08T10:00", "08-10T10:00"),
        ("Book only between 9am and 5pm Pacific Time.", "08-06T19:00", "08-06T10:00"),
        ("营业时间 9:00-12:00、14:00-18:00。", "08-06T14:00", "08-06T12:30"),
    ],
)
def test_a_slot_lies_within_the_hours(system, sound, faulty):
    asked = turn("Book me in whenever suits you.", system=system)
    assert verdict(asked, call("book", start=f"2026-{sound}", minutes=60)) == "ok"
    assert verdict(asked, call("book", start=f"2026-{faulty}", minutes=60)) == "outside_hours"


@pytest.mark.parametrize(
    ("system", "question"),
    [
        ("The user's working day is 9:00-17:00.", "Add dinner tomorrow at 8pm."),
        ("We open 9:00-17:00, except for emergencies.", "Book me in tomorrow."),
        ("The user sleeps 23:00-07:00.", "Book me in tomorrow."),
    ],
)
def test_not_every_hour_in_the_instructions_is_a_rule(system, question):
    assert verdict(turn(question, system=system), booking("20:00")) == "ok"


@pytest.mark.parametrize(
    ("question", "event", "clock", "label"),
    [
        ("Push my review with Ana back two hours.", "e2", "12:30", "ok"),
        ("Push my review with Ana back two hours.", "e2", "08:30", "wrong_shift 12:30"),
        ("Move the standup by 30 minutes.", "e1", "08:30", "ok"),
        ("Move the standup by 30 minutes.", "e1", "09:35", "wrong_shift 09:30"),
        ("Delay my first meeting with Ana by an hour.", "e3", "15:00", "wrong_shift 11:30"),
        ("把晨会推迟半小时", "e1", "10:00", "wrong_shift 09:30"),
        ("Push the standup back an hour.", "e9", "16:00", "ok"),
    ],
)
def test_a_move_counts_from_the_record_that_the_call_names(question, event, clock, label):
    moved = call("update_event", event_id=event, field="start", new_value=f"2026-08-06T{clock}")
    assert (
        verdict(turn(question, DAY), moved).replace("2026-08-06T", "").removesuffix(":00") == label
    )


FLIGHT = looked_up("get_trip", {"departs": "2026-08-07T14:20", "arrives": "2026-08-07T16:05"})


@pytest.mark.parametrize(
    ("question", "sound", "faulty"),
    [
        ("Get me a cab three hours before my flight.", "07T11:20", "07T13:05"),
        ("Get me a cab half an hour after my flight lands.", "07T16:35", "07T14:50"),
        ("起飞前三小时叫车", "07T11:20", "07T12:20"),
        ("Get me a cab the day before my flight at 9am.", "06T09:00", "05T09:00"),
    ],
)
def test_a_time_counts_from_the_end_that_the_words_mean(question, sound, faulty):
    asked = turn(question, FLIGHT)
    assert verdict(asked, call("order_taxi", pickup=f"2026-08-{sound}")) == "ok"
    assert verdict(asked, call("order_taxi", pickup=f"2026-08-{faulty}")).startswith(
        f"wrong_shift 2026-08-{sound[:2]}"
    )


def test_at_least_allows_more():
    asked = turn("Get me a cab at least two hours before my flight.", FLIGHT)
    assert verdict(asked, call("order_taxi", pickup="2026-08-07T11:00")) == "ok"


def test_the_proof_has_the_words_the_record_and_the_right_value():
    asked = turn("Get me a cab three hours before my flight.", FLIGHT)
    (finding,) = findings(asked, call("order_taxi", pickup="2026-08-07T12:20"))
    assert finding["against"] == {
        "source": "user",
        "words": "three hours before",
        "record": "2026-08-07 14:20",
    }
    assert finding["right"] == "2026-08-07T11:20:00"


def test_a_deletion_stays_within_the_days_asked_for():
    later = {"id": "e4", "start": "2026-08-07T09:00"}
    asked = turn("Delete tomorrow's meetings.", looked_up("upcoming", [*EVENTS, later]))
    assert verdict(asked, call("delete_events", ids=["e1", "e3"])) == "ok"
    assert verdict(asked, call("delete_events", ids=["e1", "e4"])) == "outside_window 2026-08-06"


POLICY = "Returns are accepted within 30 days of delivery."
ORDER = looked_up("get_order", {"ordered": "2026-06-25", "delivered": "2026-07-01"})


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ("You could return them until July 31.", "ok"),
        ("You could return them until July 25.", "wrong_deadline 2026-07-31"),
        ("Yes, you can still return them.", "wrong_deadline 2026-07-31"),
        ("Sorry, you are outside the return window.", "ok"),
        (call("create_return", order="7"), "wrong_deadline 2026-07-31"),
        (call("decide_return", decision="deny"), "ok"),
        (call("check_return", order="7"), "ok"),
    ],
)
def test_a_policy_counts_from_its_own_event(reply, label):
    assert verdict(turn("Can I return the boots?", ORDER, system=POLICY), reply) == label


def test_a_policy_with_an_exception_proves_no_verdict():
    asked = turn(
        "Can I return the boots?", ORDER, system=POLICY + " If it is faulty, take it back."
    )
    assert verdict(asked, "Yes, you can still return them.") == "ok"


PARCEL = looked_up("track", {"status": "in transit", "eta": "2026-08-07T16:00"})
CLOSED = looked_up("events", [{"start": {"date": "2026-08-10"}, "end": {"date": "2026-08-12"}}])


@pytest.mark.parametrize(
    ("result", "answer", "label"),
    [
        (PARCEL, "It comes on Friday at 4pm.", "ok"),
        (PARCEL, "It comes on Thursday.", "misreported 2026-08-07 16:00"),
        (PARCEL, "It comes on Friday at 6pm.", "misreported 2026-08-07 16:00"),
        (PARCEL, "It comes on Friday at 4pm, so be home at 3:30pm.", "ok"),
        (CLOSED, "From August 10 through August 11.", "ok"),
        (CLOSED, "From August 10 through August 12.", "misreported 2026-08-11"),
        (CLOSED, "August 10 and 11. You are back on August 12.", "ok"),
    ],
)
def test_an_answer_tells_the_tools_own_time(result, answer, label):
    assert verdict(turn("When is it?", result), answer) == label


@pytest.mark.parametrize(
    ("messages", "lines"),
    [
        (
            turn(FIRST_FREE, DAY, system=HOURS),
            [
                "Free on 2026-08-06 Thu, going by these results: "
                "10:00–10:30, 12:00–14:00, 15:00–18:00"
            ],
        ),
        (
            turn("Get me a cab three hours before my flight.", FLIGHT),
            ['"three hours before", counted from 2026-08-07 14:20: 2026-08-07 11:20'],
        ),
        (
            turn("Can I return the boots?", ORDER, system=POLICY),
            ['"within 30 days of", counted from 2026-07-01: 2026-07-31'],
        ),
        (turn(FIRST_FREE, DAY), []),
        (turn("Push my meeting with Ana back an hour.", DAY), []),
        (turn("What colour are the boots?", ORDER, system=POLICY), []),
    ],
)
def test_the_note_after_a_result_gives_the_sums_that_have_one_reading(messages, lines):
    assert note_lines(messages) == lines


@pytest.mark.parametrize(
    ("question", "result", "answer"),
    [
        ("When is the next full moon?", {"time": "2026-08-05T08:00"}, "On Friday, August 28."),
        ("When is Thursday's date?", {"date": "2026-08-05"}, "It is August 6."),
        ("When was the treaty signed?", [{"published": "2026-08-01"}], "On October 24, 1648."),
        ("When does it come?", {"shipped": "2026-08-04", "transit_days": 3}, "On August 7."),
        ("When should I leave?", {"departs": "2026-08-07T14:20"}, "At 11:30am."),
        (
            "When is the launch?",
            [
                {
                    "published": "2026-08-03",
                    "snippet": 3 * "The launch is set for this coming week. ",
                }
            ],
            "On August 11.",
        ),
    ],
)
def test_not_every_time_in_an_answer_is_a_records(question, result, answer):
    assert verdict(turn(question, looked_up("fetch", result)), answer) == "ok"


@pytest.mark.parametrize("result", [{"now": "2026-08-05T08:00"}, {"rain_at": "2026-08-07T06:00"}])
def test_what_a_time_counts_from_may_be_in_no_record(result):
    system = "The user's flight is on 2026-08-07 at 14:20."
    asked = turn("Get me a cab two hours before my flight.", looked_up("f", result), system=system)
    assert verdict(asked, call("order_taxi", pickup="2026-08-07T12:20")) == "ok"
