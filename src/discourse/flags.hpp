#pragma once

#include <cstdint>
#include <initializer_list>

namespace nowline::discourse {

/// A set of an enumeration's values, of which there are at most 128.
template <class Flag>
class Flags {
 public:
  constexpr Flags() = default;
  constexpr Flags(std::initializer_list<Flag> flags) {
    for (const Flag flag : flags) {
      const auto number = static_cast<unsigned>(flag);
      (number < 64 ? low_ : high_) |= std::uint64_t{1} << (number % 64);
    }
  }

  bool empty() const { return (low_ | high_) == 0; }
  bool has(Flag flag) const {
    const auto number = static_cast<unsigned>(flag);
    return (((number < 64 ? low_ : high_) >> (number % 64)) & 1U) != 0;
  }
  bool has_any(Flags flags) const { return ((low_ & flags.low_) | (high_ & flags.high_)) != 0; }

  bool has_only(Flags flags) const { return ((low_ & ~flags.low_) | (high_ & ~flags.high_)) == 0; }

  void add(Flags flags) {
    low_ |= flags.low_;
    high_ |= flags.high_;
  }

  void remove(Flags flags) {
    low_ &= ~flags.low_;
    high_ &= ~flags.high_;
  }

 private:
  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
};

}  // namespace nowline::discourse
