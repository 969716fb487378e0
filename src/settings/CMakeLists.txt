nowline_layer(settings
  SOURCES file.cpp policies.cpp settings.cpp values.cpp
  USES conversation memory retrieval)
