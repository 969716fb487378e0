#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "calendar/period.hpp"
#include "json/view.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"

// The times in libpg_query's tree, as PostgreSQL, MySQL, SQLite and ClickHouse write them.
namespace nowline::timeline::sql {

/// By the database's clocks, which are taken for the user's.
struct Time {
  Date day;
  std::optional<int> clock;
  /// Longer than a day for '2027-03'.
  calendar::Unit grain = calendar::Unit::day;
  std::optional<Zone> zone;

  DateRange days() const;
};

struct Column {
  std::string name;
  /// What it has been cut down to, as by date(…).
  std::optional<calendar::Unit> grain;
};

struct Function {
  /// In lower case. Empty if the node is no call.
  std::string name;
  std::vector<JsonValue> arguments;
};

/// A cast to a date is date(…).
Function function_of(JsonValue node);

class Evaluator {
 public:
  /// `source` is the text that was parsed.
  Evaluator(std::string_view source, const TimeContext& context, const Policy& policy)
      : source_(source), context_(context), policy_(policy) {}

  std::optional<Time> time_of(JsonValue node) const;
  std::optional<int> number_of(JsonValue node) const;
  std::optional<Column> column_of(JsonValue node) const;

 private:
  std::optional<Time> of_call(const Function& call) const;
  std::optional<Time> of_sqlite(std::string_view start, std::span<const JsonValue> changes) const;
  std::optional<Time> of_text(std::string_view text) const;
  std::optional<Time> plus(std::optional<Time> time, JsonValue interval, int sign) const;

  std::string_view source_;
  const TimeContext& context_;
  const Policy& policy_;
};

/// Of a string constant.
std::string_view text_of(JsonValue node);
std::string_view operator_of(JsonValue expression);

}  // namespace nowline::timeline::sql
