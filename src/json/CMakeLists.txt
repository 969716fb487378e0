nowline_layer(json
  SOURCES codec.cpp quote.cpp splices.cpp tree.cpp view.cpp
  USES text
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE simdjson::simdjson)
