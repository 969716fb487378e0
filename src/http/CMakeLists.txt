nowline_layer(http
  SOURCES headers.cpp inflater.cpp post.cpp
  USES text
  PRIVATE ZLIB::ZLIB ${ZSTD_LIBRARY})
