nowline_layer(calendar
  SOURCES
    boundaries.cpp calendar_file.cpp calendars.cpp festival.cpp lunar.cpp period.cpp toml_file.cpp
  USES time
  PUBLISHES calendar
  PRIVATE tomlplusplus::tomlplusplus
  DATA calendars/cn.toml calendars/festivals.txt calendars/gb.toml calendars/lunar.txt calendars/us.toml)
