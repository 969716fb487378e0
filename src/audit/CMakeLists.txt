nowline_layer(audit
  SOURCES json.cpp record.cpp replay.cpp
  USES check json)
