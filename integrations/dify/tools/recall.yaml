identity:
  name: recall
  author: nowline
  label:
    en_US: Recall variables
    zh_Hans: 读取变量
description:
  human:
    en_US: Gives the stored variables, each with when it was written and whether it is stale.
    zh_Hans: 读取已保存的变量，并注明各自的写入时间和是否过期。
  llm: Gives what was stored earlier in this conversation. Get fresh data before you rely on a stale value.
parameters:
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
- name: time_zone
  type: string
  form: llm
  required: false
  label:
    en_US: Time zone
    zh_Hans: 时区
  human_description:
    en_US: The user's zone, such as Asia/Shanghai. Leave it empty for the default.
    zh_Hans: 用户的时区，如 Asia/Shanghai。留空则使用默认时区。
  llm_description: The user's zone, such as Asia/Shanghai. Leave it empty for the default.
- name: locale
  type: string
  form: form
  required: false
  label:
    en_US: Locale
    zh_Hans: 语言区域
  human_description:
    en_US: The user's language and region, such as zh-CN.
    zh_Hans: 用户的语言和地区，如 zh-CN。
- name: as_of
  type: string
  form: form
  required: false
  label:
    en_US: As of
    zh_Hans: 基准时刻
  human_description:
    en_US: 'For tests: an RFC 3339 instant in place of the server''s clock.'
    zh_Hans: 测试用：以 RFC 3339 时刻代替服务器的时钟。
output_schema:
  type: object
  properties:
    values:
      type: object
    stale:
      type: boolean
    last_intent:
      type: string
extra:
  python:
    source: tools/recall.py
