nowline_layer(time
  SOURCES date.cpp every_zone.cpp instant.cpp locale.cpp zone.cpp zone_data.cpp zone_names.cpp
  APART system_clock.cpp
  USES text
  PUBLISHES clock context date instant locale zone
  PRIVATE ${CCTZ_LIBRARY}
  DATA zones/abbreviations.toml zones/tzdata.zi zones/windows.toml zones/zone.tab)
nowline_embed_zones(nowline_time)
