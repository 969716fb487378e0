#pragma once

#include <initializer_list>
#include <string_view>

#include "nowline/date.hpp"

// A setting's value, which is text wherever it came from. Each throws Error, saying what would
// work.
namespace nowline {

bool on_or_off(std::string_view value);
int number_from(std::string_view value, int least, int most);
int one_of(std::string_view value, std::initializer_list<std::string_view> choices);

/// "2025-01", or a whole date.
Date month_from(std::string_view value);

}  // namespace nowline
