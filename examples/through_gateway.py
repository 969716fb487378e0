"""Run `nowline serve --upstream URL` first. Only the base URL is new."""

import os

from openai import OpenAI

client = OpenAI(
    base_url=os.environ.get("GATEWAY", "http://127.0.0.1:8787") + "/tz/Asia/Shanghai/v1"
)
reply = client.chat.completions.create(
    model="gpt-4o-mini", messages=[{"role": "user", "content": "What is due this week?"}]
)
print(reply.choices[0].message.content)
