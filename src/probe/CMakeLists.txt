nowline_layer(probe
  SOURCES judge.cpp report.cpp run.cpp scenario.cpp
  USES engine
  DATA probe/scenarios.toml)
