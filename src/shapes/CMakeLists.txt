nowline_layer(shapes
  SOURCES findings.cpp resolutions.cpp
  USES check json)
