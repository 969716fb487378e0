#pragma once

#include <concepts>
#include <cstdint>

namespace nowline::discourse {

/// A set of an enumeration's values, of which there are at most 128.
template <class Flag>
class Flags {
 public:
  constexpr Flags() = default;
  // Not a list, whose loop the compiler would leave to run each time.
  template <std::same_as<Flag>... Others>
  constexpr Flags(Flag first, Others... others)
      : low_((bit_of(first, 0) | ... | bit_of(others, 0))),
        high_((bit_of(first, 1) | ... | bit_of(others, 1))) {}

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
  static constexpr std::uint64_t bit_of(Flag flag, unsigned word) {
    const auto number = static_cast<unsigned>(flag);
    return number / 64 == word ? std::uint64_t{1} << (number % 64) : 0;
  }

  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
};

}  // namespace nowline::discourse
