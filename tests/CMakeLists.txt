find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(fuzz_targets OBJECT fuzz/targets.cpp fuzz/entry.cpp)
target_include_directories(fuzz_targets PUBLIC . support)
target_link_libraries(fuzz_targets PUBLIC nowline_adapters nowline_files fmt::fmt)
nowline_warnings(fuzz_targets)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(nowline_fuzz)
  target_link_libraries(nowline_fuzz PRIVATE fuzz_targets -fsanitize=fuzzer)
else()
  target_compile_options(fuzz_targets PRIVATE -O0)
endif()

add_executable(nowline_tests
  support/main.cpp
  time/time_test.cpp
  language/properties_test.cpp
  conversation/bytes_test.cpp
  conversation/simulated_chat.cpp
  conversation/simulation_test.cpp
  fuzz/inputs_test.cpp
  retrieval/contract_test.cpp
  store/contract_test.cpp)
target_compile_definitions(nowline_tests PRIVATE FUZZ_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/inputs")
target_link_libraries(nowline_tests PRIVATE fuzz_targets GTest::gmock rapidcheck)
# The tests take longer to optimise than to run.
target_compile_options(nowline_tests PRIVATE -O0)
nowline_warnings(nowline_tests)
# So that the linters see it. tests/packages builds it against the installed package.
add_executable(example ${PROJECT_SOURCE_DIR}/examples/cpp/main.cpp)
target_link_libraries(example PRIVATE nowline::nowline)

add_test(NAME nowline_tests COMMAND nowline_tests)
