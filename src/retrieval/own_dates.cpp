#include "retrieval/own_dates.hpp"

#include <algorithm>

#include "discourse/extent.hpp"
#include "discourse/reader.hpp"
#include "nowline/language.hpp"

namespace nowline::retrieval {
namespace {

// No word has such a spelling. It is stored, so it must never change.
Term term_for(Date day, std::size_t size, Filed as) {
  return hash_of(static_cast<char>(as) + day.iso().substr(0, size));
}
constexpr std::size_t as_year = 4;
constexpr std::size_t as_month = 7;
constexpr std::size_t as_day = 10;

// Calls `add` for each of the fewest whole years, months and days that make up a range.
template <class Add>
void each_period(Date first, Date last, const Add& add) {
  for (Date day = first; day <= last;) {
    const auto fits = [&](int months) {
      return day.day() == 1 && day.plus_months(months) - 1 <= last;
    };
    const int months = day.month() == 1 && fits(12) ? 12 : (fits(1) ? 1 : 0);
    add(day, months == 12 ? as_year : (months == 1 ? as_month : as_day));
    day = months == 0 ? day + 1 : day.plus_months(months);
  }
}

std::optional<DateRange> days_of(discourse::Fact fact, Date today, const Policy& policy) {
  using discourse::Form;
  if (fact.frame == discourse::Frame::inert || fact.form == Form::present ||
      fact.form == Form::vague || fact.form == Form::comparison || fact.used("implied_day")) {
    return std::nullopt;
  }
  // A report's "June 16" is the nearest one, however far that is.
  if (!fact.reading && discourse::has_cycle(fact.form) && !fact.candidates.empty()) {
    fact.reading = std::ranges::min(fact.candidates, {}, [today](const Reading& one) {
      return std::abs(one.range.start.value_or(today) - today);
    });
  }
  if (!fact.reading) {
    return std::nullopt;
  }
  // "From January 8" is about that day, and not about all that follow.
  const auto [start, end] = discourse::extent_of(fact, policy);
  constexpr int longest = 3 * 366;
  const DateRange range{start ? start : end, end ? end : start};
  return range.start && range.end && *range.end - *range.start <= longest ? std::optional(range)
                                                                          : std::nullopt;
}

}  // namespace

std::vector<DateRange> days_spoken_of(std::string_view text, const TimeContext& written,
                                      const Policy& policy) {
  constexpr std::size_t most = 32;
  std::vector<DateRange> ranges;
  const std::string read = discourse::shortened(text, true);
  // Most texts have none, and a scan is much the quicker.
  if (scan(read, written, policy).empty()) {
    return ranges;
  }
  for (discourse::Fact& fact : discourse::read(read, written, policy).facts) {
    const auto range = days_of(std::move(fact), written.today(), policy);
    if (range && ranges.size() < most && std::ranges::find(ranges, *range) == ranges.end()) {
      ranges.push_back(*range);
    }
  }
  return ranges;
}

std::vector<Term> terms_to_file(std::span<const DateRange> ranges, Filed as) {
  std::vector<Term> terms;
  for (const auto& [first, last] : ranges) {
    each_period(first.value_or(Date()), last.value_or(Date()), [&](Date day, std::size_t own) {
      for (std::size_t size = as_year; size <= own; size += as_month - as_year) {
        terms.push_back(term_for(day, size, as));
      }
    });
  }
  return distinct(std::move(terms));
}

std::vector<Term> terms_to_find(const DateRange& window, Date today, Filed as) {
  // "Since 2020" ends today, and "before 2020" is not a search for every date in history.
  constexpr int open_years = 30;
  const Date last = window.end.value_or(std::max(today, window.start.value_or(today)));
  const Date earliest = Date::first_of(std::max(last.year() - open_years, Date::first_year), 1);
  std::vector<Term> terms;
  each_period(window.start.value_or(earliest), last,
              [&](Date day, std::size_t size) { terms.push_back(term_for(day, size, as)); });
  return terms;
}

}  // namespace nowline::retrieval
