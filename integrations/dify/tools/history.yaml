identity:
  name: history
  author: nowline
  label:
    en_US: History without time
    zh_Hans: 去除时间的历史
description:
  human:
    en_US: 'Makes earlier messages safe to replay: an old "today" is marked as past, and relative words get their dates.'
    zh_Hans: 让历史消息可以安全回放：旧的“今天”标为过去，相对时间补上日期。
  llm: Rewrites earlier messages so that none of their dates can be taken for today.
parameters:
- name: messages
  type: string
  form: llm
  required: true
  label:
    en_US: Messages
    zh_Hans: 消息
  human_description:
    en_US: A JSON list, oldest first. Each message has role, content and its time as at, created_at or timestamp.
    zh_Hans: JSON 列表，按时间先后排列。每条消息含 role、content，以及 at、created_at 或 timestamp。
  llm_description: A JSON list, oldest first. Each message has role, content and its time as at, created_at or timestamp.
- name: window
  type: number
  form: form
  required: false
  label:
    en_US: Window
    zh_Hans: 保留条数
  human_description:
    en_US: How many of the newest messages to keep.
    zh_Hans: 保留最近多少条消息。
  default: 50
  min: 1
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
    messages:
      type: array
      items:
        type: object
extra:
  python:
    source: tools/history.py
