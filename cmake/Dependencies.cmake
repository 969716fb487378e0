find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

# Debian ships no CMake package for these two.
find_library(CCTZ_LIBRARY cctz REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

if(NOWLINE_PROGRAM)
  find_package(Boost 1.81 REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(spdlog REQUIRED)
  find_package(ZLIB REQUIRED)
endif()
