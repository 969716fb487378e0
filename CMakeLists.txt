cmake_minimum_required(VERSION 3.25)
project(nowline VERSION 0.1.0 LANGUAGES CXX)

option(NOWLINE_PROGRAM "Build the nowline program, with its server" ON)
option(NOWLINE_TESTS "Build the tests" OFF)
option(NOWLINE_BENCHMARKS "Build the benchmarks" OFF)
option(NOWLINE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

# From the bottom up: a layer links only to those listed before it.
foreach(layer time calendar language prompt check conversation audit memory retrieval diagnosis store ops)
  add_subdirectory(src/${layer})
endforeach()

if(NOWLINE_PROGRAM)
  add_subdirectory(src/server)
  add_subdirectory(src/cli)
endif()

if(NOWLINE_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(NOWLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
