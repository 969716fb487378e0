#pragma once

#include "discourse/prose.hpp"

namespace nowline::discourse {

/// A whole number of some unit: "142 days", "54 years ago", "three nights", 36岁.
struct Quantity {
  /// Its words.
  std::size_t first = 0;
  std::size_t end = 0;
  Span bytes;
  int count = 0;
  calendar::Unit unit = calendar::Unit::day;
  /// 1 or -1 if its own words count from now.
  int direction = 0;
  bool is_age = false;
  bool is_nights = false;
  /// "About", "over", or with a second unit.
  bool is_rough = false;
};

/// In order.
std::vector<Quantity> quantities_in(const Prose& prose);

}  // namespace nowline::discourse
