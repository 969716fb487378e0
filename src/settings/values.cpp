#include "settings/values.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline {

bool on_or_off(std::string_view value) {
  return one_of(value, {"false", "true", "off", "on", "no", "yes", "0", "1"}) % 2 == 1;
}

int number_from(std::string_view value, int least, int most) {
  const auto number = text::integer(text::trim(value));
  if (!number || *number < least || *number > most) {
    throw Error(ErrorCode::invalid_setting, fmt::format("{} is not a whole number from {} to {}.",
                                                        text::quoted(value), least, most));
  }
  return static_cast<int>(*number);
}

int one_of(std::string_view value, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, text::lower(text::trim(value)));
  if (found == choices.end()) {
    throw Error(
        ErrorCode::invalid_setting,
        fmt::format("{} is not one of: {}.", text::quoted(value), fmt::join(choices, ", ")));
  }
  return static_cast<int>(found - choices.begin());
}

Date month_from(std::string_view value) {
  try {
    return Date::parse(value.size() == 7 ? std::string(value) + "-01" : value);
  } catch (const Error&) {
    throw Error(ErrorCode::invalid_setting,
                text::quoted(value) + " is not a month. Write it as YYYY-MM.");
  }
}

}  // namespace nowline
