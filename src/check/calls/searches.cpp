#include <algorithm>

#include "check/calls/calls.hpp"
#include "text/text.hpp"

// A year that a model adds to the words of a search.
namespace nowline::check {

// "The latest React advice 2024".
std::optional<Finding> check_search(const Calling& calling, const Place& search) {
  const Evidence& evidence = calling.evidence;
  const Date today = evidence.context.today();
  const auto& terms = calling.asked.days;
  const auto asked = std::ranges::find_if(terms, [](const OnDay& term) {
    return term.binds() && term.fact->relative && term.is_users;
  });
  const bool wants_newest = calling.asked.wants(discourse::Intent::newest);
  if ((!wants_newest && asked == terms.end()) || calling.asked.wants(discourse::Intent::compares)) {
    return std::nullopt;
  }
  std::optional<Finding> finding;
  const std::string& text = search.text;
  constexpr std::string_view digits = "0123456789";
  for (std::size_t begin = text.find_first_of(digits), end = 0; begin != text.npos;
       begin = text.find_first_of(digits, end)) {
    end = std::min(text.find_first_not_of(digits, begin), text.size());
    const auto is_attached = [&text](std::size_t byte) {
      return byte < text.size() &&
             (text::is_letter(text[byte]) || text[byte] == '-' || text[byte] == '.');
    };
    const int year = end - begin == 4 && !is_attached(begin - 1) && !is_attached(end)
                         ? static_cast<int>(text::integer(text.substr(begin, 4)).value_or(0))
                         : 0;
    constexpr int oldest_cutoff = 8;
    if (year < today.year() - oldest_cutoff || year > today.year() + oldest_cutoff) {
      continue;
    }
    // Amid other words it may be part of a name, as in "Visual Studio 2022 install".
    const std::size_t word = begin < 2 ? 0 : text.find_last_of(' ', begin - 2) + 1;
    const bool follows_name =
        begin >= 2 &&
        std::ranges::any_of(std::string_view(text).substr(word, begin - word),
                            [](char letter) { return letter >= 'A' && letter <= 'Z'; });
    const bool is_last = end + 3 >= text.size();
    if (!is_last && asked == terms.end() &&
        (follows_name || !discourse::key_named(text).all.has(Name::newest))) {
      return std::nullopt;
    }
    const DateRange days{Date::first_of(year, 1), Date::first_of(year, 13) - 1};
    const bool was_said = std::ranges::any_of(terms, [&](const OnDay& term) {
      return std::ranges::any_of(term.allowed,
                                 [&](const DateRange& one) { return one.overlaps(days); });
    });
    // Early in a year, the latest is still the last one's.
    constexpr int early_days = 60;
    if (was_said || (asked == terms.end() && *days.end >= today - early_days) ||
        evidence.supplied().has(days)) {
      return std::nullopt;
    }
    const DateRange right = asked != terms.end() ? asked->allowed.front() : DateRange{today, today};
    const Place place = search.part({begin, end});
    finding = asked != terms.end() ? finding_at(place, FindingCode::wrong_year, asked->ground())
                                   : finding_at(place, FindingCode::stale_year, evidence.clock());
    finding->found = days;
    finding->expected = right;
    finding->right = std::to_string(right.start.value_or(today).year());
  }
  return finding;
}

}  // namespace nowline::check
