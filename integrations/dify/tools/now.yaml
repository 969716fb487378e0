identity:
  name: now
  author: nowline
  label:
    en_US: Time context
    zh_Hans: 时间上下文
description:
  human:
    en_US: The date, weekday and time in the user's zone.
    zh_Hans: 用户所在时区的日期、星期和时间。
  llm: Gives the present date, weekday and time in the user's zone. Dates in earlier turns are not today.
parameters:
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
    local_date:
      type: string
    weekday:
      type: string
    local_time:
      type: string
    time_zone:
      type: string
    as_of:
      type: string
extra:
  python:
    source: tools/now.py
