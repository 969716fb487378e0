identity:
  name: check
  author: nowline
  label:
    en_US: Check dates
    zh_Hans: 核对日期
description:
  human:
    en_US: Finds a wrong today, a wrong weekday, or a date outside the period that was asked about.
    zh_Hans: 找出错误的“今天”、错误的星期，以及不在所问时段内的日期。
  llm: Checks the dates in a draft answer. Correct each finding before you answer.
parameters:
- name: text
  type: string
  form: llm
  required: true
  label:
    en_US: Answer
    zh_Hans: 回答
  human_description:
    en_US: The answer to check.
    zh_Hans: 要核对的回答。
  llm_description: The answer to check.
- name: question
  type: string
  form: llm
  required: false
  label:
    en_US: Question
    zh_Hans: 问题
  human_description:
    en_US: What the user asked.
    zh_Hans: 用户的问题。
  llm_description: What the user asked.
- name: conversation
  type: string
  form: form
  required: false
  label:
    en_US: Conversation
    zh_Hans: 会话
  human_description:
    en_US: If given, the answer must not repeat this conversation's stale conclusion without its date.
    zh_Hans: 填写后，还会检查回答是否不带日期地重复了该会话的过期结论。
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
    ok:
      type: boolean
    findings:
      type: array
      items:
        type: object
extra:
  python:
    source: tools/check.py
