type: plugin
author: nowline
name: nowline
version: 0.3.0
label:
  en_US: nowline
  zh_Hans: nowline 时间层
description:
  en_US: Gives a workflow the right "today", reads time expressions, keeps the time out of memory and checks dates.
  zh_Hans: 为工作流提供正确的“今天”，解析时间表达，不让时间混入记忆，并核对回答中的日期。
icon: icon.svg
tags: [utilities]
privacy: PRIVACY.md
created_at: 2026-12-31T00:00:00Z
resource:
  memory: 268435456
  permission: {}
plugins:
  tools: [provider/nowline.yaml]
meta:
  version: 0.0.1
  arch: [amd64, arm64]
  runner:
    language: python
    version: '3.12'
    entrypoint: main
