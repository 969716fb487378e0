identity:
  name: template
  author: nowline
  label:
    en_US: Prompt template
    zh_Hans: 提示词模板
description:
  human:
    en_US: Renders one of nowline's prompts as a system prompt and a user's turn.
    zh_Hans: 把 nowline 的模板渲染为系统提示词和用户消息。
  llm: Renders a prompt for a data review or a product recommendation.
parameters:
- name: name
  type: string
  form: form
  required: true
  label:
    en_US: Template
    zh_Hans: 模板
  human_description:
    en_US: data_review, product_recommend, time_guard, or one that the server was given.
    zh_Hans: data_review、product_recommend、time_guard，或服务器上的自定义模板。
- name: preset
  type: string
  form: form
  required: false
  label:
    en_US: Preset
    zh_Hans: 预设
  human_description:
    en_US: Such as ecommerce for data_review, or purchasing for product_recommend.
    zh_Hans: 如 data_review 的 ecommerce，或 product_recommend 的 purchasing。
- name: gateway
  type: boolean
  form: form
  required: false
  label:
    en_US: Behind the gateway
    zh_Hans: 经过网关
  human_description:
    en_US: Leaves out the guard and the time, which nowline's gateway adds.
    zh_Hans: 不含时间守卫和当前时间，由 nowline 网关添加。
  default: false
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
- name: data
  type: string
  form: llm
  required: false
  label:
    en_US: Data
    zh_Hans: 数据
  human_description:
    en_US: The figures to work from.
    zh_Hans: 供分析的数据。
  llm_description: The figures to work from.
- name: memory
  type: string
  form: llm
  required: false
  label:
    en_US: Memory
    zh_Hans: 记忆
  human_description:
    en_US: The text of recall or history.
    zh_Hans: “读取变量”或“去除时间的历史”输出的文本。
  llm_description: The text of recall or history.
- name: currency
  type: string
  form: form
  required: false
  label:
    en_US: Currency rule
    zh_Hans: 金额规则
  human_description:
    en_US: Replaces the rule that amounts are in fen and are reported in yuan.
    zh_Hans: 替换默认规则“金额以分计，以元报告”。
- name: endpoint
  type: string
  form: form
  required: false
  label:
    en_US: Evidence endpoint
    zh_Hans: 证据接口
  human_description:
    en_US: 'For product_recommend: an API that the model may gather evidence from.'
    zh_Hans: 用于 product_recommend：模型可以从中收集证据的 API。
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
    system:
      type: string
    user:
      type: string
extra:
  python:
    source: tools/template.py
