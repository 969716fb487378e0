identity:
  author: nowline
  name: nowline
  label:
    en_US: nowline
    zh_Hans: nowline 时间层
  description:
    en_US: The time tools of your nowline server.
    zh_Hans: 由你的 nowline 服务提供的时间工具。
  icon: icon.svg
  tags: [utilities]
credentials_for_provider:
  base_url:
    type: text-input
    required: true
    label:
      en_US: Server URL
      zh_Hans: 服务地址
    help:
      en_US: Where Dify's plugin daemon reaches nowline, such as http://nowline:8787. End it with /p/NAME for a profile.
      zh_Hans: Dify 插件守护进程访问 nowline 的地址，如 http://nowline:8787。使用 profile 时在末尾加上 /p/NAME。
  token:
    type: secret-input
    required: true
    label:
      en_US: Token
      zh_Hans: 令牌
    help:
      en_US: The server's NOWLINE_TOKEN.
      zh_Hans: 服务端的 NOWLINE_TOKEN。
  time_zone:
    type: text-input
    required: false
    label:
      en_US: Default time zone
      zh_Hans: 默认时区
    help:
      en_US: Such as Asia/Shanghai. Leave it empty for the server's.
      zh_Hans: 如 Asia/Shanghai。留空则使用服务端的时区。
tools:
- tools/now.yaml
- tools/resolve.yaml
- tools/history.yaml
- tools/remember.yaml
- tools/recall.yaml
- tools/forget.yaml
- tools/check.yaml
- tools/intent.yaml
- tools/template.yaml
extra:
  python:
    source: provider/credentials.py
