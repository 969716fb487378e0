nowline_layer(cli
  SOURCES
    arguments.cpp batch.cpp command_line.cpp commands.cpp demo.cpp diagnose.cpp ingest.cpp print.cpp
    probe.cpp tokens.cpp train_router.cpp
  USES files server probe
  PRIVATE CLI11::CLI11 simdjson::simdjson)

add_executable(nowline main.cpp)
set_target_properties(nowline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
nowline_warnings(nowline)

add_library(nowline_static_names OBJECT EXCLUDE_FROM_ALL static_names.cpp)
if(NOWLINE_STATIC_LIBRARIES)
  include(${PROJECT_SOURCE_DIR}/cmake/Static.cmake)
  return()
endif()

target_link_libraries(nowline PRIVATE nowline_cli)
# It serves a sixth more requests than glibc's allocator does. Sanitizers bring their own.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_sources(nowline PRIVATE allocator.cpp)
  target_link_libraries(nowline PRIVATE mimalloc)
endif()
