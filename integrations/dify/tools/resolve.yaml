identity:
  name: resolve
  author: nowline
  label:
    en_US: Resolve a time
    zh_Hans: 解析时间
description:
  human:
    en_US: Turns words such as "last week" into dates, or says why it cannot.
    zh_Hans: 把“上周”之类的说法换算成日期；无法确定时说明原因。
  llm: Turns one time expression into its first and last day. If it is ambiguous, ask the user which reading was meant.
parameters:
- name: text
  type: string
  form: llm
  required: true
  label:
    en_US: Expression
    zh_Hans: 时间表达
  human_description:
    en_US: One time expression, such as "past 7 days".
    zh_Hans: 一个时间表达，如“近7天”。
  llm_description: One time expression, such as "past 7 days".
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
    status:
      type: string
    start:
      type: string
    end:
      type: string
extra:
  python:
    source: tools/resolve.py
