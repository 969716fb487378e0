#include "check/stated.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace nowline::check {

std::vector<DateRange> ranges_of(const Resolution& resolution) {
  std::vector<DateRange> ranges;
  if (resolution.reading) {
    ranges.push_back(resolution.reading->range);
  }
  std::ranges::transform(resolution.candidates, std::back_inserter(ranges), &Reading::range);
  return ranges;
}

bool lacks_year(const Mention& mention) {
  if (mention.candidates.size() > 1 && mention.candidates[0].range.start &&
      mention.candidates[1].range.start) {
    return mention.relative &&
           std::abs(*mention.candidates[0].range.start - *mention.candidates[1].range.start) > 300;
  }
  return mention.used("nearest_date") || mention.used("prefer");
}

bool states_a_date(const Mention& mention) {
  return !ranges_of(mention).empty() && (!mention.relative || lacks_year(mention));
}

int length_of(const DateRange& range) {
  return range.start && range.end ? *range.end - *range.start + 1 : 10'000'000;
}

DateRange moved(const DateRange& range, int months, int days) {
  const auto move = [&](const std::optional<Date>& end) {
    return end ? std::optional(end->plus_months(months) + days) : std::nullopt;
  };
  return {move(range.start), move(range.end)};
}

std::string spelled(const DateRange& range) {
  const auto end = [](const std::optional<Date>& date) { return date ? date->iso() : ".."; };
  return range.is_one_day() ? end(range.start) : end(range.start) + '/' + end(range.end);
}

}  // namespace nowline::check
