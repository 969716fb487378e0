#include "timeline/rule.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <libical/ical.h>

#include "language/phrase.hpp"
#include "text/text.hpp"
#include "timeline/spelling.hpp"

namespace nowline::timeline {
namespace {

constexpr std::string_view weekday_names = "SUN MON TUE WED THU FRI SAT";
constexpr std::string_view month_names = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC";

/// The members of one field of a cron line. Nothing if it is not one.
std::optional<std::set<int>> members_of(std::string_view field, int least, int most,
                                        std::string_view names = {}) {
  const auto number = [&](std::string_view text) -> std::optional<std::int64_t> {
    const std::size_t named = text.size() == 3 ? names.find(text) : names.npos;
    return named % 4 == 0 ? least + static_cast<int>(named / 4) : text::integer(text);
  };
  std::set<int> members;
  for (const std::string_view item : text::split(field == "?" ? "*" : field, ',')) {
    const std::size_t slash = item.find('/');
    const std::string_view range = item.substr(0, slash);
    const std::size_t dash = range.find('-');
    const auto step = slash == item.npos ? 1 : text::integer(item.substr(slash + 1));
    const auto first = range == "*" ? least : number(range.substr(0, dash));
    const auto open_end = range == "*" || slash != item.npos ? most : first;
    const auto last = dash == range.npos ? open_end : number(range.substr(dash + 1));
    if (!step || !first || !last || step < 1 || step > most || first < least || last > most ||
        last < first) {
      return std::nullopt;
    }
    for (std::int64_t member = *first; member <= *last; member += *step) {
      members.insert(static_cast<int>(member));
    }
  }
  return members.empty() ? std::nullopt : std::optional(members);
}

// Its five usual fields. `sunday` is the number that the dialect gives that day.
std::optional<Rule> rule_of_cron(std::span<const std::string_view> fields, int sunday) {
  const auto minutes = members_of(fields[0], 0, 59);
  const auto hours = members_of(fields[1], 0, 23);
  const auto days = fields[2] == "L" ? std::set{-1} : members_of(fields[2], 1, 31);
  const auto months = members_of(fields[3], 1, 12, month_names);
  const auto weekdays = members_of(fields[4], sunday, 7, weekday_names);
  if (!minutes || !hours || !days || !months || !weekdays) {
    return std::nullopt;
  }
  std::set<std::string_view> named;
  for (const int weekday : *weekdays) {
    named.insert(weekday_names.substr(static_cast<std::size_t>((weekday - sunday) % 7) * 4, 2));
  }
  // With both, some run on either and some only when both hold.
  if (days->size() < 31 && named.size() < 7) {
    return std::nullopt;
  }
  auto rule =
      Rule::of((days->size() < 31 ? fmt::format("FREQ=MONTHLY;BYMONTHDAY={}", fmt::join(*days, ","))
                                  : fmt::format("FREQ=DAILY;BYDAY={}", fmt::join(named, ","))) +
               (months->size() < 12 ? fmt::format(";BYMONTH={}", fmt::join(*months, ",")) : ""));
  if (rule) {
    rule->is_cron = true;
    rule->minutes = *minutes;
    rule->hours = *hours;
  }
  return rule;
}

// Spring and Quartz put seconds first, and Quartz and AWS a year last and Sunday at 1.
std::vector<std::optional<Rule>> rules_of_cron(std::string_view line) {
  line = line.starts_with("CRON(") && line.ends_with(')') ? line.substr(5, line.size() - 6) : line;
  const std::vector<std::string_view> fields = text::split(line, ' ');
  if (fields.size() < 5 || fields.size() > 7 || line.find_first_of("*?") == line.npos) {
    return {};
  }
  if (fields.size() == 5) {
    return {rule_of_cron(fields, 0)};
  }
  const auto after_seconds = std::span(fields).subspan(1);
  return {rule_of_cron(after_seconds, 0), rule_of_cron(after_seconds, 1),
          fields[2] == "?" || fields[4] == "?" ? rule_of_cron(fields, 1) : std::nullopt};
}

std::optional<Rule> rule_of_words(std::string_view words, const Policy& policy) {
  using language::Unit;
  const auto phrase = language::phrase_of(words, policy);
  const auto* repeat = phrase ? phrase->as<language::node::Recurrence>() : nullptr;
  if (repeat == nullptr) {
    return std::nullopt;
  }
  // Only how often is kept.
  const Unit unit = repeat->repetition.period.value_or(repeat->unit);
  for (const auto& [own, name] : {std::pair{Unit::minute, "MINUTELY"},
                                  {Unit::hour, "HOURLY"},
                                  {Unit::day, "DAILY"},
                                  {Unit::week, "WEEKLY"},
                                  {Unit::month, "MONTHLY"},
                                  {Unit::year, "YEARLY"}}) {
    if (auto rule = own == unit ? Rule::of(fmt::format("FREQ={};INTERVAL={}", name,
                                                       repeat->repetition.interval))
                                : std::nullopt) {
      rule->names_days = unit == Unit::day && repeat->repetition.weekdays == 0;
      rule->period =
          repeat->repetition.period && repeat->repetition.weekdays == 0 ? rule->period : 0;
      return rule;
    }
  }
  return std::nullopt;
}

std::span<const short> listed_in(std::span<const short> all) {
  return {all.begin(), std::ranges::find(all, ICAL_RECURRENCE_ARRAY_MAX)};
}

}  // namespace

std::optional<Rule> Rule::of(std::string_view rrule) {
  // Other calendars would be ours to free.
  const icalrecurrencetype read = icalrecurrencetype_from_string(
      rrule.find("RSCALE") == rrule.npos ? std::string(rrule).c_str() : "");
  if (read.freq == ICAL_NO_RECURRENCE || read.interval < 1 || read.interval > 1000) {
    return std::nullopt;
  }
  constexpr int day = 1440;
  static constexpr std::array periods = {0, 1, 60, day, 7 * day, 30 * day, 360 * day};
  const auto [weekdays, days] = std::pair(listed_in(read.by_day), listed_in(read.by_month_day));
  const bool names_months = !listed_in(read.by_month).empty();
  return Rule{.rrule = std::string(rrule),
              .period = periods.at(read.freq) * read.interval,
              .interval = read.interval,
              .names_days = read.freq <= ICAL_DAILY_RECURRENCE ||
                            (weekdays.size() + days.size() > 0 &&
                             (read.freq != ICAL_YEARLY_RECURRENCE || names_months)),
              .names_months = names_months,
              .is_by_position = !listed_in(read.by_set_pos).empty() ||
                                std::ranges::count(days, -1) > 0 ||
                                std::ranges::any_of(weekdays, icalrecurrencetype_day_position),
              .minutes = {listed_in(read.by_minute).begin(), listed_in(read.by_minute).end()},
              .hours = {listed_in(read.by_hour).begin(), listed_in(read.by_hour).end()},
              .count = read.count,
              .until = Date::find(read.until.year, read.until.month, read.until.day)};
}

std::vector<Rule> Rule::readings_of(std::string_view text, const discourse::Key& name,
                                    const Policy& policy) {
  constexpr std::size_t longest = 256;
  const std::string upper = text::upper(text.size() <= longest ? text : "");
  std::vector<std::optional<Rule>> read = rules_of_cron(upper);
  if (const std::size_t found = upper.find("FREQ="); found != upper.npos) {
    const std::string_view line = std::string_view(upper).substr(upper.rfind(':', found) + 1);
    read = {of(line.substr(0, line.find_first_of("\r\n")))};
  } else if (read.empty() && !upper.empty() &&
             name.all.has_any({discourse::Name::repeat, discourse::Name::agenda})) {
    read = {rule_of_words(with_minutes_spelled(text), policy)};
  }
  std::vector<Rule> rules;
  for (std::optional<Rule>& rule : read) {
    if (rule) {
      rules.push_back(*std::move(rule));
    }
  }
  return rules;
}

std::vector<Date> Rule::days_from(Date first, int days) const {
  const auto ical = [](Date day) {
    return icaltimetype{.year = day.year(), .month = day.month(), .day = day.day(), .is_date = 1};
  };
  icalrecurrencetype own = icalrecurrencetype_from_string(rrule.c_str());
  own.freq = std::max(own.freq, ICAL_DAILY_RECURRENCE);
  own.interval = 1;
  own.count = 0;
  own.until = ical(first + days);
  own.by_hour[0] = own.by_minute[0] = own.by_second[0] = ICAL_RECURRENCE_ARRAY_MAX;
  const std::unique_ptr<icalrecur_iterator, void (*)(icalrecur_iterator*)> runs(
      icalrecur_iterator_new(own, ical(first)), icalrecur_iterator_free);
  std::vector<Date> found;
  while (runs) {
    const icaltimetype next = icalrecur_iterator_next(runs.get());
    const auto day = Date::find(next.year, next.month, next.day);
    if (!day) {
      break;
    }
    found.push_back(*day);
  }
  return found;
}

}  // namespace nowline::timeline
