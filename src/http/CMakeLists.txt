nowline_layer(http
  SOURCES headers.cpp inflater.cpp
  USES text
  PRIVATE ZLIB::ZLIB)
