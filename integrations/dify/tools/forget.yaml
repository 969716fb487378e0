identity:
  name: forget
  author: nowline
  label:
    en_US: Forget variables
    zh_Hans: 清除变量
description:
  human:
    en_US: Erases some of a conversation's variables, or all.
    zh_Hans: 清除会话的部分或全部变量。
  llm: Erases stored variables of this conversation. With no keys, it erases them all.
parameters:
- name: keys
  type: string
  form: llm
  required: false
  label:
    en_US: Keys
    zh_Hans: 变量名
  human_description:
    en_US: A JSON list of the keys to erase. Leave it empty for all.
    zh_Hans: 要清除的变量名，JSON 列表。留空则全部清除。
  llm_description: A JSON list of the keys to erase. Leave it empty for all.
- name: conversation
  type: string
  form: form
  required: false
  label:
    en_US: Conversation
    zh_Hans: 会话
  human_description:
    en_US: Whose variables these are. Leave it empty for this conversation.
    zh_Hans: 变量所属的会话。留空则为当前会话。
output_schema:
  type: object
  properties:
    forgotten:
      type: array
      items:
        type: string
extra:
  python:
    source: tools/forget.py
