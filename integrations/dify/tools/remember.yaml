identity:
  name: remember
  author: nowline
  label:
    en_US: Remember variables
    zh_Hans: 保存变量
description:
  human:
    en_US: Stores facts with the time of writing. It refuses any that say what today is.
    zh_Hans: 保存事实并记下写入时间。声称“今天是几号”的内容会被拒绝。
  llm: Stores facts for later turns. Never store the present date or time.
parameters:
- name: last_key_conclusion
  type: string
  form: llm
  required: false
  label:
    en_US: Conclusion
    zh_Hans: 结论
  human_description:
    en_US: One to three sentences, with no concrete date.
    zh_Hans: 一至三句话，不含具体日期。
  llm_description: One to three sentences, with no concrete date.
- name: last_data_range
  type: string
  form: llm
  required: false
  label:
    en_US: Data range
    zh_Hans: 数据范围
  human_description:
    en_US: A relative range, such as "past 7 days".
    zh_Hans: 相对的时间范围，如“近7天”。
  llm_description: A relative range, such as "past 7 days".
- name: last_intent
  type: string
  form: llm
  required: false
  label:
    en_US: Intent
    zh_Hans: 意图
  human_description:
    en_US: What the intent tool gave.
    zh_Hans: “识别意图”工具的结果。
  llm_description: What the intent tool gave.
- name: values
  type: string
  form: llm
  required: false
  label:
    en_US: Other values
    zh_Hans: 其他变量
  human_description:
    en_US: A JSON object of keys of your own.
    zh_Hans: 自定义变量，JSON 对象。
  llm_description: A JSON object of keys of your own.
- name: lifetimes
  type: string
  form: form
  required: false
  label:
    en_US: Lifetimes
    zh_Hans: 有效期
  human_description:
    en_US: A JSON object that gives each of your own keys "day", "lasting" or a length such as "2 hours".
    zh_Hans: JSON 对象，为每个自定义变量指定 "day"、"lasting" 或 "2 hours" 之类的时长。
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
extra:
  python:
    source: tools/remember.py
