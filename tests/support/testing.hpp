#pragma once

#include <ostream>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "nowline/context.hpp"
#include "nowline/error.hpp"

namespace nowline {

inline std::ostream& operator<<(std::ostream& stream, const Date& date) {
  return stream << date.iso();
}

inline TimeContext at(std::string_view instant, std::string_view zone = "UTC") {
  return {parse_instant(instant), Zone::parse(zone)};
}

inline DateRange days(std::string_view start, std::string_view end) {
  return {Date::parse(start), Date::parse(end)};
}

/// The message of the Error that a step throws, or "no error".
template <class Step>
std::string refusal_of(const Step& step) {
  try {
    step();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace nowline
