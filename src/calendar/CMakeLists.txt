nowline_layer(calendar
  SOURCES boundaries.cpp calendar_file.cpp calendars.cpp countries.cpp festival.cpp lunar.cpp period.cpp
  USES time
  PUBLISHES calendar
  DATA
    calendars/cn.toml calendars/countries.txt calendars/festivals.toml calendars/gb.toml calendars/lunar.txt
    calendars/us.toml)
