#pragma once

#include <cstdint>
#include <string>

namespace nowline {

/// Writes a number over the zeros that end at `end`. Every result has several times, and a general
/// formatter took a tenth of a scan.
inline void put_digits(std::string& pattern, std::size_t end, std::int64_t number) {
  for (; number > 0 && end > 0; number /= 10) {
    pattern[--end] = static_cast<char>('0' + number % 10);
  }
}

}  // namespace nowline
