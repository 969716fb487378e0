"""The same with no server. The SDK reads OPENAI_API_KEY and OPENAI_BASE_URL."""

from openai import OpenAI

import nowline

client = nowline.wrap(OpenAI(), time_zone="Asia/Shanghai")
reply = client.chat.completions.create(
    model="gpt-4o-mini", messages=[{"role": "user", "content": "What is due this week?"}]
)
print(reply.choices[0].message.content)
