nowline_layer(probe
  SOURCES judge.cpp report.cpp run.cpp scenario.cpp
  USES ops
  DATA probe/scenarios.toml)
