#include "retrieval/conditions.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

Json value_of(Instant instant, const ConditionStyle& style) {
  return style.unix_times ? Json(std::chrono::duration<double>(instant.time_since_epoch()).count())
                          : Json(format_instant(instant));
}

}  // namespace

Json qdrant_filter(const Question& question, const ConditionStyle& style) {
  const auto in = [](const std::string& key, Json range) {
    return Json{{"key", key}, {"range", std::move(range)}};
  };
  const Json as_of = value_of(question.as_of, style);
  // A range never matches a missing field, so ruling out the wrong side leaves those in.
  Json filter = {
      {"must", Json::array({in(style.created_at, {{"lte", as_of}})})},
      {"must_not",
       {in(style.valid_from, {{"gt", as_of}}), in(style.valid_until, {{"lte", as_of}})}}};
  if (question.has_window()) {
    Json window = Json::object();
    if (const auto from = question.reading->instants.from) {
      window["gte"] = value_of(*from, style);
    }
    if (const auto until = question.reading->instants.until) {
      window["lt"] = value_of(*until, style);
    }
    filter["should"] = {in(style.created_at, window), in(style.valid_from, window)};
  }
  return filter;
}

SqlCondition sql_condition(const Question& question, const ConditionStyle& style) {
  for (const std::string& name : {style.created_at, style.valid_from, style.valid_until}) {
    const auto is_plain = [](char byte) {
      return text::is_letter(byte) || text::is_digit(byte) || byte == '_' || byte == '.';
    };
    if (name.empty() || !std::ranges::all_of(name, is_plain)) {
      throw Error(ErrorCode::invalid_request,
                  text::quoted(name) + " is not a field's name. Use letters, digits, _ and dots.");
    }
  }

  std::vector<json::Any> parameters;
  const auto compare = [&](const std::string& column, const char* relation, Instant instant) {
    parameters.push_back({to_text(value_of(instant, style))});
    return fmt::format("{} {} {}{}", column, relation, style.placeholder,
                       style.placeholder == "$" ? std::to_string(parameters.size()) : "");
  };
  const auto in_window = [&](const std::string& column) {
    const auto& [from, until] = question.reading->instants;
    std::string condition = from ? compare(column, ">=", *from) : "";
    condition += from && until ? " AND " : "";
    return condition + (until ? compare(column, "<", *until) : "");
  };

  std::string where = compare(style.created_at, "<=", question.as_of);
  where += fmt::format(" AND ({} IS NULL OR {})", style.valid_from,
                       compare(style.valid_from, "<=", question.as_of));
  where += fmt::format(" AND ({} IS NULL OR {})", style.valid_until,
                       compare(style.valid_until, ">", question.as_of));
  if (question.has_window()) {
    where += " AND (" + in_window(style.created_at);
    where += " OR " + in_window(style.valid_from) + ')';
  }
  return {where, parameters};
}

}  // namespace nowline::retrieval
