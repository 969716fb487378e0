"""Conversations whose turns are told by the hour in their notes."""

ROUTES = ["/v1/chat/completions", "/v1/responses", "/v1/messages"]


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


def body_for(route, messages, **fields):
    """For what an SDK cannot send."""
    return {
        "model": "scripted",
        "input" if "responses" in route else "messages": messages,
        **fields,
    }


def at(hour, minute=0, day=25):
    return f"2026-03-{day}T{hour:02}:{minute:02}:00+08:00"


def times(request):
    """The time of day in each of a request's notes."""
    lines = [line for note in request.notes for line in note.splitlines()]
    return [line.split()[3] for line in lines if line.startswith("Now: ")]


def held(chat, upstream, hours):
    for hour in hours:
        upstream.will(f"Answer {hour}.")
        chat.say(f"Question {hour}", at(hour))
    return chat
