#include "timeline/sql_time.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "text/text.hpp"
#include "timeline/spelling.hpp"

namespace nowline::timeline::sql {
namespace {

using calendar::Unit;

std::optional<Unit> unit_in(std::string_view word) {
  const std::string lower = text::lower(word);
  for (const auto& [name, unit] : {std::pair{"sec", Unit::second},
                                   {"min", Unit::minute},
                                   {"hour", Unit::hour},
                                   {"day", Unit::day},
                                   {"week", Unit::week},
                                   {"mon", Unit::month},
                                   {"quarter", Unit::quarter},
                                   {"year", Unit::year}}) {
    if (lower.starts_with(name)) {
      return unit;
    }
  }
  return std::nullopt;
}

std::optional<Time> shifted(std::optional<Time> time, std::optional<std::int64_t> count,
                            std::optional<Unit> unit) {
  constexpr int most = 100'000;
  if (!time || !count || !unit || count > most || count < -most) {
    return std::nullopt;
  }
  const auto steps = static_cast<int>(*count);
  if (unit >= Unit::month) {
    if (std::abs(steps) * months_in(*unit) > 12'000) {
      return std::nullopt;
    }
    time->day = time->day.plus_months(steps * months_in(*unit));
  } else if (unit >= Unit::day) {
    time->day = time->day + steps * (unit == Unit::week ? 7 : 1);
  } else {
    const int second = time->clock.value_or(0) +
                       steps * (unit == Unit::hour ? 3600 : (unit == Unit::minute ? 60 : 1));
    time->clock = (second % whole_day + whole_day) % whole_day;
    time->day = time->day + (second - *time->clock) / whole_day;
  }
  return time->day.is_supported() ? time : std::nullopt;
}

// '1 month -2 days'.
std::optional<Time> shifted(std::optional<Time> time, std::string_view interval, int sign) {
  const std::vector<std::string_view> words = text::split(interval, ' ');
  for (std::size_t index = 0; index + 1 < words.size(); index += 2) {
    const auto count = text::integer(words[index].substr(words[index].starts_with('+') ? 1 : 0));
    time = shifted(time,
                   count && words[index].size() < 9 ? std::optional(*count * sign) : std::nullopt,
                   unit_in(words[index + 1]));
  }
  return words.empty() || words.size() % 2 != 0 ? std::nullopt : time;
}

std::optional<Time> start_of(const std::optional<Time>& time, std::optional<Unit> unit,
                             Weekday week_start = Weekday::monday) {
  if (!time || unit < Unit::day) {
    return std::nullopt;
  }
  const Date day = time->day;
  if (unit >= Unit::month) {
    return Time{Date::first_of(day.year(), day.month() - (day.month() - 1) % months_in(*unit))};
  }
  return Time{unit == Unit::week ? day.on_or_before(week_start) : day};
}

// What a format keeps of a time.
std::optional<Unit> grain_of_format(std::string_view format) {
  for (const auto& [own, unit] : {std::pair{"%Y-%m-%d", Unit::day},
                                  {"YYYY-MM-DD", Unit::day},
                                  {"%Y%m%d", Unit::day},
                                  {"%Y-%m-01", Unit::month},
                                  {"%Y-%m-01 00:00:00", Unit::month},
                                  {"%Y-%m", Unit::month},
                                  {"YYYY-MM", Unit::month},
                                  {"%Y%m", Unit::month},
                                  {"%Y-01-01", Unit::year},
                                  {"%Y", Unit::year}}) {
    if (format == own) {
      return unit;
    }
  }
  return std::nullopt;
}

/// A call that cuts a time down to its day, week, month or year.
struct Cut {
  JsonValue time;
  std::optional<Unit> grain;
  /// The result names the period, and not its first day.
  bool is_period = false;
};

Cut cut_of(const Function& call) {
  const std::string& name = call.name;
  const std::vector<JsonValue>& given = call.arguments;
  if (given.size() == 1) {
    if (name == "date" || name == "todate" || name == "toyyyymmdd") {
      return {given[0], Unit::day};
    }
    if (name == "year" || name == "toyear" || name == "toyyyymm") {
      return {given[0], name == "toyyyymm" ? Unit::month : Unit::year, true};
    }
    if (name == "tomonday" || (name.starts_with("tostartof") && name != "tostartofweek")) {
      return {given[0], name == "tomonday" ? Unit::week : unit_in(name.substr(9))};
    }
  } else if (given.size() == 2) {
    if (name == "date_trunc" || (name == "extract" && unit_in(text_of(given[0])) == Unit::year)) {
      return {given[1], unit_in(text_of(given[0])), name == "extract"};
    }
    if (const bool is_first = name == "strftime";
        is_first || name == "date_format" || name == "to_char" || name == "formatdatetime") {
      const std::string_view format = text_of(given[is_first ? 0 : 1]);
      return {given[is_first ? 1 : 0], grain_of_format(format), format.find("01") == format.npos};
    }
  }
  return {};
}

}  // namespace

DateRange Time::days() const {
  return {day, grain == Unit::day
                   ? day
                   : (grain == Unit::week ? day + 7 : day.plus_months(months_in(grain))) - 1};
}

std::string_view text_of(JsonValue node) {
  return node["A_Const"]["sval"]["sval"].text();
}

std::string_view operator_of(JsonValue expression) {
  return expression["name"].front()["String"]["sval"].text();
}

Function function_of(JsonValue node) {
  if (const JsonValue cast = node["TypeCast"]) {
    return {text::lower(cast["typeName"]["names"].back()["String"]["sval"].text()), {cast["arg"]}};
  }
  Function call{text::lower(node["FuncCall"]["funcname"].back()["String"]["sval"].text())};
  for (const JsonValue argument : node["FuncCall"]["args"]) {
    call.arguments.push_back(argument);
  }
  return call;
}

std::optional<int> Evaluator::number_of(JsonValue node) const {
  if (const JsonValue constant = node["A_Const"]; constant["ival"]) {
    // The tree leaves a negative number out, so it is read where it stands.
    const auto at = static_cast<std::size_t>(constant["location"].integer().value_or(0));
    const std::string_view rest = source_.substr(std::min(at, source_.size()));
    const auto number = text::integer(rest.substr(0, rest.find_first_not_of("0123456789", 1)));
    return number && std::abs(*number) < 100'000'000 ? std::optional(static_cast<int>(*number))
                                                     : std::nullopt;
  }
  if (const JsonValue sum = node["A_Expr"]) {
    const auto [left, right] = std::pair(number_of(sum["lexpr"]), number_of(sum["rexpr"]));
    const std::string_view sign = operator_of(sum);
    return left && right && (sign == "+" || sign == "-") && std::abs(*left) < 100'000'000
               ? std::optional(*left + (sign == "+" ? *right : -*right))
               : std::nullopt;
  }
  const Function call = function_of(node);
  const bool is_weekday = call.name == "weekday";
  if ((is_weekday || call.name == "month" || call.name == "tomonth") &&
      call.arguments.size() == 1) {
    if (const auto time = time_of(call.arguments[0])) {
      return is_weekday ? static_cast<int>(time->day.weekday()) - 1 : time->day.month();
    }
  }
  const auto quoted = text_of(node).size() < 8 ? text::integer(text_of(node)) : std::nullopt;
  return quoted ? std::optional(static_cast<int>(*quoted)) : std::nullopt;
}

std::optional<Column> Evaluator::column_of(JsonValue node) const {
  if (const JsonValue last = node["ColumnRef"]["fields"].back()["String"]["sval"]) {
    return time_of(node) ? std::nullopt : std::optional(Column{std::string(last.text())});
  }
  const Cut cut = cut_of(function_of(node));
  auto column = cut.grain >= Unit::day ? column_of(cut.time) : std::nullopt;
  if (column) {
    column->grain = std::max(column->grain, cut.grain);
  }
  return column;
}

std::optional<Time> Evaluator::of_text(std::string_view text) const {
  if (text == "now" || text == "sysdate") {
    return Time{context_.today(), static_cast<int>(context_.local().time_of_day.count())};
  }
  // 2027, 202703 and '2027-03'.
  const bool has_dash = text.size() == 7 && text[4] == '-';
  if (text.size() == 4 || text.size() == 6 || has_dash) {
    const auto year = text::integer(text.substr(0, 4));
    const auto month = text.size() == 4 ? 1 : text::integer(text.substr(has_dash ? 5 : 4));
    const auto first =
        year > 1900 && year < 2200 ? Date::find(*year, month.value_or(0), 1) : std::nullopt;
    return first ? std::optional(Time{*first, {}, text.size() == 4 ? Unit::year : Unit::month})
                 : std::nullopt;
  }
  const auto value = value_in_field(text, text.size() == 8, context_, policy_);
  return value && value->days && value->days->is_one_day()
             ? std::optional(Time{value->days->start.value(), value->clock, Unit::day, value->zone})
             : std::nullopt;
}

std::optional<Time> Evaluator::plus(std::optional<Time> time, JsonValue interval, int sign) const {
  const Function call = function_of(interval);
  if (call.name == "interval" && call.arguments.size() == 1) {
    return shifted(std::move(time), text_of(call.arguments[0]), sign);
  }
  if (constexpr std::string_view prefix = "tointerval";
      call.name.starts_with(prefix) && call.arguments.size() == 1) {
    const auto count = number_of(call.arguments[0]);
    return count ? shifted(std::move(time), *count * sign, unit_in(call.name.substr(prefix.size())))
                 : std::nullopt;
  }
  // query.cpp spells MySQL's INTERVAL 7 DAY so.
  const bool has_unit = call.name == "i" && call.arguments.size() == 2;
  const auto count = number_of(has_unit ? call.arguments[0] : interval);
  // Whether a number adds days or seconds to a time of day depends on the database.
  return !count || (!has_unit && time && time->clock)
             ? std::nullopt
             : shifted(std::move(time), *count * sign,
                       has_unit ? unit_in(text_of(call.arguments[1])) : Unit::day);
}

// A time, and changes to it such as 'start of month' and '-1 month'.
std::optional<Time> Evaluator::of_sqlite(std::string_view start,
                                         std::span<const JsonValue> changes) const {
  std::optional<Time> time = of_text(start);
  for (const JsonValue node : changes) {
    const std::string_view change = text_of(node);
    if (change.starts_with("start of ")) {
      time = start_of(time, unit_in(change.substr(9)));
    } else if (time && change.size() == 9 && change.starts_with("weekday ") && change[8] >= '0' &&
               change[8] <= '6') {
      time->day = time->day.on_or_after(Weekday(change[8] == '0' ? 7 : change[8] - '0'));
    } else if (change != "localtime") {
      time = shifted(time, change, 1);
    }
  }
  return time;
}

std::optional<Time> Evaluator::of_call(const Function& call) const {
  const auto& [name, given] = call;
  const auto is = [&call](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, call.name) > 0;
  };
  if (is({"curdate", "today", "yesterday"})) {
    return Time{context_.today() - (name == "yesterday" ? 1 : 0)};
  }
  if (given.empty()) {
    return is({"now", "getdate", "sysdate"}) ? of_text("now") : std::nullopt;
  }
  if (const std::size_t first = name == "strftime" ? 1 : 0;
      given.size() > first + 1 && is({"date", "datetime", "strftime"})) {
    const auto time = of_sqlite(text_of(given[first]), std::span(given).subspan(first + 1));
    const Cut cut = cut_of({name, {given.begin(), given.begin() + static_cast<int>(first) + 1}});
    auto start = name == "datetime" ? time : start_of(time, cut.grain);
    if (start && cut.is_period) {
      start->grain = cut.grain.value();
    }
    return start;
  }
  if (const Cut cut = cut_of(call); cut.time) {
    auto start = start_of(time_of(cut.time), cut.grain);
    if (start && cut.is_period) {
      start->grain = cut.grain.value();
    }
    return start;
  }
  if (given.size() == 3 && is({"dateadd", "date_add", "timestampadd"})) {
    const std::string_view bare = given[0]["ColumnRef"]["fields"].back()["String"]["sval"].text();
    return shifted(time_of(given[2]), number_of(given[1]),
                   unit_in(bare.empty() ? text_of(given[0]) : bare));
  }
  std::optional<Time> time = time_of(given[0]);
  if (is({"timestamp", "timestamptz", "datetime", "todatetime", "to_date", "str_to_date"})) {
    return time;
  }
  if (name == "last_day") {
    return shifted(start_of(time, Unit::month), "1 month -1 day", 1);
  }
  if (name == "tostartofweek") {
    const bool is_from_monday = given.size() > 1 && number_of(given[1]).value_or(0) % 2 != 0;
    return start_of(time, Unit::week, is_from_monday ? Weekday::monday : Weekday::sunday);
  }
  if (given.size() != 2) {
    return std::nullopt;
  }
  if (is({"date_add", "adddate", "date_sub", "subdate"})) {
    return plus(time, given[1], name.find("add") != name.npos ? 1 : -1);
  }
  // addDays, subtractMonths, add_months.
  const bool adds = name.starts_with("add");
  const auto count = adds || name.starts_with("subtract") ? number_of(given[1]) : std::nullopt;
  return count ? shifted(time, adds ? *count : -*count,
                         unit_in(name.substr(adds ? (name[3] == '_' ? 4 : 3) : 8)))
               : std::nullopt;
}

std::optional<Time> Evaluator::time_of(JsonValue node) const {
  if (const JsonValue constant = node["A_Const"]) {
    const auto number = constant["ival"] ? number_of(node) : std::nullopt;
    return of_text(number ? std::to_string(*number) : std::string(text_of(node)));
  }
  if (const JsonValue name = node["ColumnRef"]) {
    // MySQL puts strings between double quotes too.
    const std::string_view text = name["fields"].back()["String"]["sval"].text();
    return text.size() >= 7 ? of_text(text) : std::nullopt;
  }
  if (const std::string_view now = node["SQLValueFunction"]["op"].text(); !now.empty()) {
    return now.ends_with("_DATE")
               ? Time{context_.today()}
               : (now.find("TIMESTAMP") != now.npos ? of_text("now") : std::nullopt);
  }
  if (const JsonValue sum = node["A_Expr"]) {
    const std::string_view sign = operator_of(sum);
    const auto time = sign == "+" || sign == "-" ? time_of(sum["lexpr"]) : std::nullopt;
    return time && time->grain == Unit::day ? plus(time, sum["rexpr"], sign == "+" ? 1 : -1)
                                            : std::nullopt;
  }
  return of_call(function_of(node));
}

}  // namespace nowline::timeline::sql
