find_package(benchmark REQUIRED)

add_executable(bench_scan scan.cpp)
target_link_libraries(bench_scan PRIVATE nowline_language benchmark::benchmark)
nowline_warnings(bench_scan)

add_custom_target(benchmarks DEPENDS bench_scan)
