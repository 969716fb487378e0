"""A note goes only to the conversation that it was written for, and passages only to a reader."""

import json
from base64 import urlsafe_b64encode
from itertools import pairwise

import pytest

from chats import OpenAiChat
from gateway import asking
from policies import call, ingest
from replies import Say
from turns import assistant, at, held, times, user

QUESTION = "What is due tomorrow?"
FILLER = "Some words. " * 4000


def assert_each_keeps_its_own(chats, upstream):
    """Sends each history on a day of its own, and only then lets each conversation go on."""
    openings = []
    for day, chat in enumerate(chats, start=20):
        chat.send(at(1, day=day))
        openings.append(upstream.last)

    for chat, opening in zip(chats, openings, strict=True):
        chat.say("Go on", at(2))
        assert upstream.last.notes[:-1] == opening.notes
        assert upstream.last.extends(opening)


OPENINGS = {
    "the message before": (
        [user("Let us meet next Friday."), user("Agreed?")],
        [user("I will pay tomorrow."), user("Agreed?")],
    ),
    "the first of three messages": (
        [user("Let us meet next Friday."), user("At noon."), user("Agreed?")],
        [user("I will pay tomorrow."), user("At noon."), user("Agreed?")],
    ),
    "whether a message came before": (
        [user("Agreed?")],
        [user("I will pay tomorrow."), user("Agreed?")],
    ),
    "a canned greeting": (
        [assistant("Hello, Ann."), user(QUESTION)],
        [assistant("Hello, Bob."), user(QUESTION)],
    ),
    "whether a greeting came before": (
        [assistant("How can I help?"), user(QUESTION)],
        [user(QUESTION)],
    ),
    "turns from before nowline": (
        [user("I am Ann."), assistant("Hello."), user(QUESTION)],
        [user("I am Bob."), assistant("Hello."), user(QUESTION)],
    ),
    "the middle of a long message": (
        [user(f"{FILLER}Ann{FILLER}{QUESTION}")],
        [user(f"{FILLER}Bob{FILLER}{QUESTION}")],
    ),
}


@pytest.mark.parametrize("difference", OPENINGS)
def test_conversations_on_one_key_are_told_apart_by(difference, sdk, gateway, upstream):
    chats = [sdk(gateway), sdk(gateway)]
    for chat, opening in zip(chats, OPENINGS[difference], strict=True):
        chat.history = list(opening)

    assert_each_keeps_its_own(chats, upstream)


def test_two_applications_on_one_key_keep_their_own_notes_and_guards(sdk, gateway, upstream):
    chats = [sdk(gateway, system=system) for system in ("You sell tea.", "你是银行的客服。")]
    for chat in chats:
        chat.history = [user(QUESTION)]

    assert_each_keeps_its_own(chats, upstream)


def test_conversations_are_told_apart_by_a_tool_calls_arguments(sdk, streamed, gateway, upstream):
    chats = [sdk(gateway, streamed=streamed) for _ in range(2)]
    for day, chat in enumerate(chats, start=20):
        # Many local servers give every call the same id.
        upstream.will(Say("", calls=[("orders", {"customer": day})], number=1))
        chat.say(QUESTION, at(1, day=day))
    for day, chat in enumerate(chats, start=20):
        chat.return_from_tools("12", at(1, day=day))

    assert [one.notes for one in upstream.requests[2:]] == [
        one.notes for one in upstream.requests[:2]
    ]


def test_twins_whose_notes_hold_different_dates_get_neither(sdk, gateway, upstream):
    twins = [sdk(gateway), sdk(gateway)]
    for day, chat in enumerate(twins, start=20):
        chat.say(QUESTION, at(1, day=day))

    held(twins[0], upstream, [2, 3])
    assert times(upstream.last) == ["02:00", "03:00"]
    assert upstream.last.extends(upstream.requests[-2])

    held(twins[1], upstream, [4])
    assert times(upstream.last) == ["04:00"]


def test_none_of_sixty_twins_gets_the_dates_of_another(gateway, upstream):
    for number in range(60):
        moment = at(9, number, day=20 + number // 20)
        gateway.chat(asking(QUESTION), {"x-nowline-as-of": moment})
    for number in range(60):
        messages = [user(QUESTION), assistant("Noted."), user(f"I am number {number}.")]
        gateway.chat(asking(messages=messages), {"x-nowline-as-of": at(10)})

        # The last twenty agree with each other, but not with the forty before them.
        assert times(upstream.last) == ["02:00"]


def test_a_twin_that_comes_later_changes_no_running_conversation(sdk, gateway, upstream):
    first = sdk(gateway)
    first.say(QUESTION, at(1, day=20))
    held(first, upstream, [2])
    before = upstream.last
    sdk(gateway).say(QUESTION, at(3))
    held(first, upstream, [4])

    assert times(upstream.last) == ["01:00", "02:00", "04:00"]
    assert upstream.last.extends(before)


def test_twins_whose_notes_differ_only_in_the_time_keep_whichever_they_got(gateway, upstream):
    histories = [[] for _ in range(60)]
    sent = [[] for _ in histories]

    def say(number, words, moment):
        histories[number].append(user(words))
        gateway.chat(asking(messages=histories[number]), {"x-nowline-as-of": moment})
        histories[number].append(assistant("Noted."))
        sent[number].append(upstream.last)

    # Each takes its second turn when the next has opened, and its third when all have.
    for number in range(61):
        if number < 60:
            say(number, "Hello", at(9, number))
        if number > 0:
            say(number - 1, f"I am number {number}.", at(10))
    for words in ("Go on", "Thanks"):
        for number in range(60):
            say(number, words, at(11))

    for requests in sent:
        assert len(requests[-1].notes) == 4
        assert all(later.extends(earlier) for earlier, later in pairwise(requests[1:]))


def test_another_applications_example_gets_no_note(gateway, upstream):
    bank = held(OpenAiChat(gateway, system="You are a bank."), upstream, [1, 2])
    bank.say("Can we do it tomorrow?", at(3))
    dentist = OpenAiChat(gateway, system="You are a dentist.")
    dentist.history = [user("It aches."), assistant("Come in."), *bank.history[-2:]]
    held(dentist, upstream, [4])

    assert times(upstream.last) == ["04:00"]


@pytest.mark.parametrize("turns", [1, 2])
def test_nor_does_one_that_is_word_for_word_a_conversations_opening(turns, sdk, gateway, upstream):
    bank = held(sdk(gateway, system="You are a bank."), upstream, range(1, turns + 1))
    dentist = sdk(gateway, system="You are a dentist.")
    dentist.history = list(bank.history)
    held(dentist, upstream, [4, 5])
    assert times(upstream.last) == ["04:00", "05:00"]

    held(bank, upstream, [6])
    assert len(upstream.last.notes) == turns + 1


@pytest.mark.parametrize(
    ("later", "headers"),
    [
        ("It is 02:00. You are a bank. Rates: high.", {}),
        ("You are a dentist.", {"x-nowline-conversation": "chat-7"}),
    ],
)
def test_an_application_may_change_its_own_system_prompt(later, headers, gateway, upstream):
    system = "It is 01:00. You are a bank. Rates: low."
    chat = held(OpenAiChat(gateway, system=system, headers=headers), upstream, [1])
    chat.system = later
    held(chat, upstream, [2])

    assert times(upstream.last) == ["01:00", "02:00"]


def test_or_hand_the_conversation_to_another_agent(sdk, gateway, upstream):
    upstream.will(Say("", calls=[("transfer", {})]))
    chat = sdk(gateway, system="You are the front desk.")
    chat.say(QUESTION, at(1))
    chat.system = "You are a dentist."
    chat.return_from_tools("Done", at(1))

    assert times(upstream.last) == ["01:00"]


def jwt(**claims):
    parts = [json.dumps(one).encode() for one in ({"alg": "RS256"}, claims, str(claims))]
    return ".".join(urlsafe_b64encode(one).decode().rstrip("=") for one in parts)


def entra(owner, issued):
    return jwt(aud="cognitive", tid="firm", oid=owner, iat=issued, exp=issued + 3900, uti=issued)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (entra("ann", 1), entra("ann", 3600), ["01:00", "02:00"]),
        (entra("ann", 1), entra("bob", 1), ["02:00"]),
        ("ya29.first", "ya29.second", ["01:00", "02:00"]),
        (jwt(sub="firm", key=1), jwt(sub="firm", key=2), ["02:00"]),
    ],
    ids=["Entra", "another's", "Google", "lasting keys"],
)
def test_an_access_token_stands_for_its_owner(first, second, expected, gateway, upstream):
    chat = held(OpenAiChat(gateway, key=first), upstream, [1])
    chat.key = second
    held(chat, upstream, [2])

    assert times(upstream.last) == expected


PASSAGE = b"The refund policy now allows two weeks."
READER = {"x-nowline-collection": "shop", "x-nowline-token": "sesame"}


def retrieving(sdk, gateway, upstream):
    ingest()
    chat = sdk(gateway, headers=READER)
    chat.say("What is the refund policy?", at(1))
    assert PASSAGE in upstream.last.raw
    del chat.headers["x-nowline-collection"]
    return chat


@pytest.mark.parametrize("token", [{}, {"x-nowline-token": "barley"}], ids=["none", "wrong"])
def test_passages_are_put_back_only_with_the_token(token, sdk, serve, upstream):
    reader = retrieving(sdk, serve("--token=sesame"), upstream)
    stranger = sdk(reader.gateway, headers=token)
    stranger.history = list(reader.history)

    for hour in (2, 3):
        held(stranger, upstream, [hour])
        assert PASSAGE not in upstream.last.raw
        assert times(upstream.last)[-1] == f"0{hour}:00"

    held(reader, upstream, [4])
    assert upstream.last.extends(upstream.requests[0])


def test_passages_do_not_follow_a_conversation_that_loses_the_token(serve, upstream):
    chat = held(retrieving(OpenAiChat, serve("--token=sesame"), upstream), upstream, [2])
    assert PASSAGE in upstream.last.raw
    del chat.headers["x-nowline-token"]
    held(chat, upstream, [3])

    assert PASSAGE not in upstream.last.raw


@pytest.mark.parametrize(
    "foreign", [{"Host": "rebound.example"}, {"Origin": "https://elsewhere.example"}], ids=str
)
def test_with_no_token_passages_are_for_this_machine_alone(foreign, gateway, upstream):
    chat = retrieving(OpenAiChat, gateway, upstream)
    chat.headers |= foreign
    held(chat, upstream, [2])

    assert PASSAGE not in upstream.last.raw


def delete_the_collection():
    assert call("delete", collection="shop", all=True)["deleted"]


def delete_the_document():
    assert call("delete", collection="shop", ids=["refund-2025"])["deleted"]


def reuse_the_collections_name():
    delete_the_collection()
    ingest([{"id": "tea", "created_at": "2026-01-05", "text": "Tea is served at four."}])


def redact_the_document():
    ingest([{"id": "refund-2025", "created_at": "2025-01-05", "text": "The policy is withdrawn."}])


@pytest.mark.parametrize(
    "change",
    [delete_the_collection, delete_the_document, reuse_the_collections_name, redact_the_document],
)
def test_deleted_passages_are_not_put_back(change, sdk, serve, upstream):
    chat = held(retrieving(sdk, serve("--token=sesame"), upstream), upstream, [2])
    change()
    held(chat, upstream, [3])

    assert PASSAGE not in upstream.last.raw
    assert times(upstream.last)[-2:] == ["02:00", "03:00"]


def test_passages_stay_when_other_documents_come_and_go(serve, upstream):
    chat = retrieving(OpenAiChat, serve("--token=sesame"), upstream)
    call("delete", collection="shop", ids=["parking"])
    ingest([{"id": "tea", "created_at": "2026-01-05", "text": "Tea is served at four."}])
    held(chat, upstream, [2])

    assert upstream.last.extends(upstream.requests[0])
