"""Ages what a LangGraph store recalls, before it goes into a prompt."""

from datetime import timedelta

from langgraph.store.memory import InMemoryStore

import nowline

store = InMemoryStore()
for key, text in enumerate(["My exam is tomorrow", "My daughter is 5 years old", "I like tea"]):
    store.put(("ann", "memories"), str(key), {"text": text})

items = store.search(("ann", "memories"))
aged = nowline.age(
    [{"text": item.value["text"], "said_at": item.updated_at.isoformat()} for item in items],
    time_zone="Europe/London",
    as_of=items[0].updated_at + timedelta(days=400),  # Leave it out for the present.
)
for fact in aged.facts:
    print(f"{fact.status}: {fact.text}")
