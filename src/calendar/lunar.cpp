#include "calendar/lunar.hpp"

#include <vector>

#include "data/calendars_lunar_txt.hpp"
#include "text/text.hpp"

namespace nowline::calendar {
namespace {

struct LunarYear {
  Date new_year;
  int leap_month = 0;
  std::string_view month_sizes;
  std::vector<int> term_days;
};

std::vector<LunarYear> read_years() {
  std::vector<LunarYear> years;
  for (const std::string_view line : text::data_lines(data::calendars_lunar_txt)) {
    const std::vector<std::string_view> fields = text::split(line, ' ');
    LunarYear& year = years.emplace_back(
        LunarYear{Date::parse(fields.at(0)), static_cast<int>(text::integer(fields.at(1)).value()),
                  fields.at(2)});
    for (std::size_t field = 3; field < fields.size(); ++field) {
      year.term_days.push_back(static_cast<int>(text::integer(fields[field]).value()));
    }
  }
  return years;
}

const LunarYear* find_year(int year) {
  static const std::vector<LunarYear> years = read_years();
  const auto index = static_cast<std::size_t>(year - years.front().new_year.year());
  return index < years.size() ? &years[index] : nullptr;
}

}  // namespace

std::optional<Period> lunar_month(int year, int month, bool leap) {
  const LunarYear* found = find_year(year);
  if (found == nullptr || month < 1 || month > 12 || (leap && month != found->leap_month)) {
    return std::nullopt;
  }

  const bool after_leap = leap || (found->leap_month != 0 && month > found->leap_month);
  Period period{found->new_year, found->new_year - 1};
  for (const char size : found->month_sizes.substr(0, after_leap ? month + 1 : month)) {
    period = {period.last + 1, period.last + (size == 'L' ? 30 : 29)};
  }
  return period;
}

std::optional<Date> solar_term(int year, int term) {
  const LunarYear* found = find_year(year);
  if (found == nullptr) {
    return std::nullopt;
  }
  return Date::find(year, term / 2 + 1, found->term_days.at(term));
}

}  // namespace nowline::calendar
