nowline_layer(probe
  SOURCES judge.cpp report.cpp run.cpp scenario.cpp
  USES adapters
  DATA probe/scenarios.toml)
