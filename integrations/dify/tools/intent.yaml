identity:
  name: intent
  author: nowline
  label:
    en_US: Intent
    zh_Hans: 识别意图
description:
  human:
    en_US: Sorts a question by rules, with no call to a model.
    zh_Hans: 按规则为问题分类，不调用模型。
  llm: Sorts a question as data_review, product_recommend, relative_time or none.
parameters:
- name: text
  type: string
  form: llm
  required: true
  label:
    en_US: Question
    zh_Hans: 问题
  human_description:
    en_US: What the user asked.
    zh_Hans: 用户的问题。
  llm_description: What the user asked.
output_schema:
  type: object
  properties:
    intent:
      type: string
extra:
  python:
    source: tools/intent.py
