nowline_layer(check
  SOURCES answer.cpp claims.cpp cues.cpp expectation.cpp stated.cpp
  USES discourse
  PUBLISHES check
  DATA check/cues.toml)
