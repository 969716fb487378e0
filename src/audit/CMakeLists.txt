nowline_layer(audit
  SOURCES record.cpp replay.cpp
  USES shapes)
