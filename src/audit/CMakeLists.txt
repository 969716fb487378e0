nowline_layer(audit
  SOURCES record.cpp replay.cpp selection.cpp
  USES check)
