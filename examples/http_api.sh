#!/usr/bin/env bash
# Any operation, from any language. Run `nowline serve --upstream none` first.
curl --silent --fail-with-body "${GATEWAY:-http://127.0.0.1:8787}/nowline/v1/resolve" \
  --data '{"text": "this week", "time_zone": "Asia/Shanghai"}'
