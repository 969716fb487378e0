nowline_layer(text
  SOURCES error.cpp file.cpp sentences.cpp stem.cpp text.cpp toml_file.cpp word_table.cpp
  PUBLISHES error
  PUBLIC fmt::fmt tomlplusplus::tomlplusplus
  PRIVATE simdjson::simdjson ${STEMMER_LIBRARY} ${UTF8PROC_LIBRARY})
