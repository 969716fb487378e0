// Scans each line of stdin in process, for parsers.py.
#include <iostream>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "nowline/language.hpp"

namespace {

void scan_each_line(benchmark::State& state) {
  static const std::vector<std::string> lines = [] {
    std::ios::sync_with_stdio(false);
    std::vector<std::string> read;
    for (std::string line; std::getline(std::cin, line);) {
      read.push_back(line);
    }
    return read;
  }();
  const nowline::TimeContext context(nowline::parse_instant("2026-03-25T10:00:00Z"),
                                     nowline::Zone::parse("America/New_York"));

  std::size_t bytes = 0;
  while (state.KeepRunning()) {
    for (const std::string& line : lines) {
      benchmark::DoNotOptimize(nowline::scan(line, context));
      bytes += line.size();
    }
  }
  state.SetBytesProcessed(static_cast<std::int64_t>(bytes));
}

}  // namespace

BENCHMARK(scan_each_line)->MinTime(2)->UseRealTime();
BENCHMARK_MAIN();
