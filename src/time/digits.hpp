#pragma once

#include <cstdint>
#include <span>

namespace nowline {

/// Writes a number over the zeros that end at `end`. Every result has several times, and a general
/// formatter took a tenth of a scan.
inline void put_digits(std::span<char> pattern, std::size_t end, std::int64_t number) {
  for (auto rest = static_cast<std::uint32_t>(number); rest > 0 && end > 0; rest /= 10) {
    pattern[--end] = static_cast<char>('0' + rest % 10);
  }
}

}  // namespace nowline
