nowline_layer(text
  SOURCES error.cpp file.cpp sentences.cpp stem.cpp text.cpp toml_file.cpp word_table.cpp
  APART base64.cpp digest.cpp
  PUBLISHES error
  PUBLIC fmt::fmt tomlplusplus::tomlplusplus
  PRIVATE OpenSSL::Crypto simdjson::simdjson ${STEMMER_LIBRARY} ${UTF8PROC_LIBRARY})
