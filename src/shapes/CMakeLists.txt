nowline_layer(shapes
  SOURCES facts.cpp findings.cpp resolutions.cpp
  USES check json)
