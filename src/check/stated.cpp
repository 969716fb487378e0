#include "check/stated.hpp"

#include <algorithm>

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

}  // namespace nowline::check
