nowline_layer(probe
  SOURCES judge.cpp report.cpp run.cpp scenario.cpp
  USES ops
  PRIVATE tomlplusplus::tomlplusplus
  DATA probe/scenarios.toml)
