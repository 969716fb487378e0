find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_executable(nowline_tests
  support/main.cpp
  time/time_test.cpp
  language/properties_test.cpp
  conversation/bytes_test.cpp
  retrieval/contract_test.cpp
  store/contract_test.cpp)
target_include_directories(nowline_tests PRIVATE support)
target_link_libraries(nowline_tests PRIVATE nowline_ops fmt::fmt GTest::gmock rapidcheck)
# The tests take longer to optimise than to run.
target_compile_options(nowline_tests PRIVATE -O0)
nowline_warnings(nowline_tests)
# So that the linters see it. tests/packages builds it against the installed package.
add_executable(example ${PROJECT_SOURCE_DIR}/examples/cpp/main.cpp)
target_link_libraries(example PRIVATE nowline::nowline)

add_test(NAME nowline_tests COMMAND nowline_tests)
