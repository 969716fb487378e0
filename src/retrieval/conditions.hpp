#pragma once

#include "json/fields.hpp"
#include "json/tree.hpp"
#include "retrieval/question.hpp"

// A question's validity and window, as conditions for someone else's store. There a missing or null
// date is open, and valid_until is the first instant at which a document no longer holds.
namespace nowline::retrieval {

struct ConditionStyle {
  std::string created_at;
  std::string valid_from;
  std::string valid_until;
  /// Times are Unix seconds, and not RFC 3339 strings.
  bool unix_times = false;
  /// "?", "%s", or "$" for $1, $2 and so on.
  std::string_view placeholder = "?";
};

Json qdrant_filter(const Question& question, const ConditionStyle& style);
struct SqlCondition {
  static constexpr std::string_view type_name = "SqlCondition";
  std::string where;
  std::vector<json::Any> parameters;
  NOWLINE_FIELDS(where, parameters)
};

/// Throws Error unless each name is a plain column's.
SqlCondition sql_condition(const Question& question, const ConditionStyle& style);

}  // namespace nowline::retrieval
