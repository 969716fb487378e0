find_package(benchmark REQUIRED)

add_executable(bench_scan scan.cpp)
target_link_libraries(bench_scan PRIVATE nowline_language benchmark::benchmark)
nowline_warnings(bench_scan)

add_executable(bench_vectors vectors.cpp)
target_link_libraries(bench_vectors PRIVATE nowline_store)
nowline_warnings(bench_vectors)

add_executable(bench_floor floor.cpp)
target_link_libraries(bench_floor PRIVATE simdjson::simdjson OpenSSL::Crypto)
nowline_warnings(bench_floor)

add_custom_target(benchmarks DEPENDS bench_floor bench_scan bench_vectors)
