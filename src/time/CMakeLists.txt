nowline_layer(time
  SOURCES date.cpp error.cpp instant.cpp locale.cpp system_clock.cpp text.cpp zone.cpp zone_names.cpp
  PRIVATE ${CCTZ_LIBRARY}
  DATA zones/abbreviations.txt)
