cmake_minimum_required(VERSION 3.25)
# npm cannot read a version from elsewhere, so all else reads it from npm's file.
file(READ package.json package)
string(JSON version GET "${package}" version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
project(nowline VERSION ${version} DESCRIPTION "The time layer for LLM applications" LANGUAGES CXX)

option(NOWLINE_PROGRAM "Build the nowline program, with its server" ON)
option(NOWLINE_TESTS "Build the tests" OFF)
option(NOWLINE_BENCHMARKS "Build the benchmarks" OFF)
option(NOWLINE_WERROR "Treat warnings as errors" OFF)
set(NOWLINE_STATIC_LIBRARIES "" CACHE PATH "For a static program: what scripts/static_libraries.sh made")
set(NOWLINE_NOTICES "" CACHE FILEPATH "For a release: the licences of all that its packages hold")
set(NOWLINE_BINDINGS "" CACHE STRING "The bindings to build: python, node or both")

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)
include(cmake/ZoneFiles.cmake)

# From the bottom up: a layer links only to those listed before it.
set(core_layers
  text json http time calendar language discourse timeline prompt check conversation audit memory retrieval
  lint settings call store ops adapters)
foreach(layer ${core_layers})
  add_subdirectory(src/${layer})
endforeach()

if(NOWLINE_PROGRAM)
  add_subdirectory(src/files)
  add_subdirectory(src/net)
  add_subdirectory(src/probe)
  add_subdirectory(src/server)
  add_subdirectory(src/cli)
endif()

foreach(binding ${NOWLINE_BINDINGS})
  add_subdirectory(bindings/${binding})
endforeach()

include(cmake/Install.cmake)

if(NOWLINE_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(NOWLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
