#pragma once

#include "json/tree.hpp"
#include "retrieval/question.hpp"

// A question's validity and window, as conditions for someone else's store. There a missing or null
// date is open, and valid_until is the first instant at which a document no longer holds.
namespace nowline::retrieval {

struct ConditionStyle {
  std::string created_at = "created_at";
  std::string valid_from = "valid_from";
  std::string valid_until = "valid_until";
  /// Times are Unix seconds, and not RFC 3339 strings.
  bool unix_times = false;
  /// "?", "%s", or "$" for $1, $2 and so on.
  std::string_view placeholder = "?";
};

Json qdrant_filter(const Question& question, const ConditionStyle& style);
/// The fields `where` and `parameters`. Throws Error unless each name is a plain column's.
Json sql_condition(const Question& question, const ConditionStyle& style);

}  // namespace nowline::retrieval
