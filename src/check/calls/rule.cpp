#include "check/calls/rule.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace nowline::check {
namespace {

constexpr std::string_view weekday_names = "SUN MON TUE WED THU FRI SAT";
constexpr std::string_view month_names = "--- JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC";

std::optional<int> number_of(std::string_view text, std::string_view names = {}) {
  const std::size_t named = text.size() >= 2 ? names.find(text) : names.npos;
  if (named != names.npos && named % 4 == 0) {
    return static_cast<int>(named / 4);
  }
  const auto number = text::integer(text.substr(text.starts_with('+') ? 1 : 0));
  return number && *number > -1000 && *number < 1000 ? std::optional(static_cast<int>(*number))
                                                     : std::nullopt;
}

bool read_field(std::string_view field, int least, int most, std::string_view names,
                std::set<int>& set) {
  if (field == "*" || field == "?") {
    return true;
  }
  return std::ranges::all_of(text::split(field, ','), [&](std::string_view item) {
    const std::size_t slash = item.find('/');
    const std::string_view range = item.substr(0, slash);
    const std::size_t dash = range.find('-');
    const auto step = slash == item.npos ? 1 : number_of(item.substr(slash + 1));
    const auto first = range == "*" ? least : number_of(range.substr(0, dash), names);
    const auto open_end = range == "*" || slash != item.npos ? most : first;
    const auto last = dash == range.npos ? open_end : number_of(range.substr(dash + 1), names);
    if (!step || !first || !last || *step < 1 || *first < least || *last > most || *last < *first) {
      return false;
    }
    for (int number = *first; number <= *last; number += *step) {
      set.insert(number);
    }
    return true;
  });
}

// Lines of six or seven fields are left alone: their dialects number the weekdays differently.
std::optional<Rule> read_cron(std::string_view line) {
  const std::vector<std::string_view> fields = text::split(line, ' ');
  Rule rule;
  if (fields.size() != 5 || line.find('*') == line.npos ||
      !read_field(fields[0], 0, 59, {}, rule.minutes) ||
      !read_field(fields[1], 0, 23, {}, rule.hours) ||
      !(fields[2] == "L" ? rule.month_days.insert(-1).second
                         : read_field(fields[2], 1, 31, {}, rule.month_days)) ||
      !read_field(fields[3], 1, 12, month_names, rule.months) ||
      !read_field(fields[4], 0, 7, weekday_names, rule.weekdays)) {
    return std::nullopt;
  }
  read_field(rule.minutes.empty() ? "0-59" : "*", 0, 59, {}, rule.minutes);
  read_field(rule.hours.empty() ? "0-23" : "*", 0, 23, {}, rule.hours);
  if (rule.weekdays.erase(0) > 0) {
    rule.weekdays.insert(7);
  }
  // With both, some run on either and some only when both hold.
  return rule.weekdays.empty() || rule.month_days.empty() ? std::optional(rule) : std::nullopt;
}

bool read_part(std::string_view name, std::string_view item, Rule& rule) {
  if (name == "BYDAY") {
    const std::size_t letters = item.size() - std::min<std::size_t>(item.size(), 2);
    const auto weekday = number_of(item.substr(letters), weekday_names);
    const auto position = letters == 0 ? rule.position : number_of(item.substr(0, letters));
    const bool is_read = weekday && position && (rule.position == 0 || position == rule.position);
    rule.weekdays.insert(weekday == 0 ? 7 : weekday.value_or(0));
    rule.position = position.value_or(0);
    return is_read;
  }
  const std::optional<int> number = number_of(item);
  for (const auto& [own, set] : {std::pair{"BYMINUTE", &rule.minutes},
                                 {"BYHOUR", &rule.hours},
                                 {"BYMONTHDAY", &rule.month_days},
                                 {"BYMONTH", &rule.months}}) {
    if (name == own && number) {
      set->insert(*number);
      return true;
    }
  }
  if (name == "FREQ") {
    rule.frequency = item;
  } else if ((name == "INTERVAL" || (name == "BYSETPOS" && rule.position == 0)) && number) {
    (name == "INTERVAL" ? rule.interval : rule.position) = *number;
  } else {
    return name == "COUNT" || name == "UNTIL" || name == "WKST" || name == "BYSECOND";
  }
  return true;
}

std::optional<Rule> read_rrule(std::string_view line) {
  line = line.substr(line.rfind(':', line.find("FREQ=")) + 1);
  Rule rule;
  for (const std::string_view part : text::split(line.substr(0, line.find('\n')), ';')) {
    const std::size_t equals = part.find('=');
    for (const std::string_view item : text::split(part.substr(equals + 1), ',')) {
      if (!read_part(part.substr(0, equals), item, rule)) {
        return std::nullopt;
      }
    }
  }
  return rule.frequency.empty() ? std::nullopt : std::optional(rule);
}

}  // namespace

std::optional<Rule> Rule::read(std::string_view text) {
  constexpr std::size_t longest = 256;
  const std::string upper = text::upper(text.size() <= longest ? text : "");
  return upper.find("FREQ=") != std::string::npos ? read_rrule(upper) : read_cron(upper);
}

bool Rule::falls_on(Date day) const {
  const Date first = Date::first_of(day.year(), day.month());
  const Date next_month = first.plus_months(1);
  const auto fits = [&](Date one) {
    return (weekdays.empty() || weekdays.contains(static_cast<int>(one.weekday()))) &&
           (month_days.empty() || month_days.contains(one.day()) ||
            month_days.contains(one - next_month));
  };
  if (!fits(day) || (!months.empty() && !months.contains(day.month()))) {
    return false;
  }
  int count = 0;
  for (Date one = day; position != 0 && one >= first && one < next_month;
       one = one + (position > 0 ? -1 : 1)) {
    count += fits(one) ? 1 : 0;
  }
  return count == std::abs(position);
}

bool Rule::names_days() const {
  const bool is_by_start = frequency == "WEEKLY" || frequency == "MONTHLY" || frequency == "YEARLY";
  return !is_by_start ||
         ((!weekdays.empty() || !month_days.empty()) && (frequency != "YEARLY" || !months.empty()));
}

}  // namespace nowline::check
