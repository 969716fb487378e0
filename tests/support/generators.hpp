#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include "nowline/context.hpp"

// Draws for property tests.
namespace nowline {

/// Both ends included, and spread evenly from the first case on.
inline int any_between(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

template <class Value>
Value any_of(const std::vector<Value>& values) {
  return values[any_between(0, static_cast<int>(values.size()) - 1)];
}

inline Date any_date(int first_year, int last_year) {
  return Date::first_of(any_between(first_year, last_year), 1) + any_between(0, 364);
}

/// Mostly zones with an awkward history: odd offsets, skipped midnights, half-hour changes.
inline TimeContext any_context() {
  const Zone zone = Zone::parse(any_of<std::string>(
      {"UTC", "Asia/Shanghai", "America/New_York", "Europe/London", "America/Sao_Paulo",
       "America/Santiago", "America/Havana", "Asia/Beirut", "Asia/Kathmandu", "Australia/Lord_Howe",
       "Pacific/Chatham", "Pacific/Kiritimati", "Pacific/Pago_Pago", "-03:30"}));
  return {any_date(2012, 2036).days() + std::chrono::seconds(any_between(0, 86399)), zone};
}

}  // namespace nowline
