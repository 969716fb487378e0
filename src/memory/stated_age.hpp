#pragma once

#include "discourse/prose.hpp"

namespace nowline::memory {

/// How old someone is said to be at present.
struct StatedAge {
  Span bytes;
  int months = 0;
  /// It was given in years, so they may be up to a year older.
  bool is_in_years = true;
};

/// "Is 34", "a 3-year-old dog", 今年5岁, but not "moved at 12 years old".
std::vector<StatedAge> ages_in(const discourse::Prose& prose);

}  // namespace nowline::memory
