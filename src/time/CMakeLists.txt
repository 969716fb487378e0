nowline_layer(time
  SOURCES date.cpp error.cpp file.cpp instant.cpp locale.cpp text.cpp zone.cpp zone_names.cpp
  APART system_clock.cpp
  PUBLISHES clock context date error instant locale zone
  PRIVATE ${CCTZ_LIBRARY}
  DATA zones/abbreviations.txt)
