#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "check/binding.hpp"
#include "check/prose/answer.hpp"

namespace nowline::check {

/// A day or a time of day that the answer gives.
struct Reported {
  const Mention* mention = nullptr;
  std::size_t word = 0;
  /// Empty if it names no day. A weekday alone has none either.
  std::vector<DateRange> days;
  std::optional<Weekday> weekday;
  std::vector<ClockSpan> clocks;

  bool names_day() const { return weekday || !days.empty(); }
  bool is_on(Date day) const {
    return weekday ? day.weekday() == weekday
                   : std::ranges::any_of(
                         days, [day](const DateRange& one) { return one.contains({day, day}); });
  }
  bool is_at(int clock) const {
    return std::ranges::any_of(clocks, [clock](ClockSpan span) {
      return std::abs(span.from - clock) <= 300 || std::abs(span.until % whole_day - clock) <= 300;
    });
  }
};

std::vector<Reported> reported_in(const Answer& answer);

/// Of the sentence that holds this word.
timeline::Words words_around(const Answer& answer, std::size_t word);

/// A policy's last day, and whether today is within it.
void check_limits(Answer& answer, const std::vector<Reported>& reported, const Binding& binding);

}  // namespace nowline::check
