#pragma once

#include "language/language.hpp"
#include "language/value_shapes.hpp"
#include "nowline/check.hpp"

// The answer check's result as the public contract gives it.
namespace nowline::shapes {

/// A pasted table could otherwise make a record larger than the request.
constexpr std::size_t most_listed = 100;

inline std::optional<std::int64_t> beyond_listed(std::size_t count) {
  return count > most_listed ? std::optional<std::int64_t>(count - most_listed) : std::nullopt;
}

/// A finding without its place, which is all that a model is told of it.
struct Complaint {
  std::string code;
  std::string text;
  std::string message;
  json::OrNull<DateRange> found;
  json::OrNull<DateRange> expected;
  json::IfAny<std::string> tool;
  json::IfAny<std::string> path;
  json::IfAny<std::string> right;
  json::IfAny<std::string> because;
  NOWLINE_FIELDS(code, text, message, found, expected, tool, path, right, because)
};

struct Finding : Complaint {
  static constexpr std::string_view type_name = "Finding";
  struct Against {
    static constexpr std::string_view type_name = "Against";
    Ground::Source source = Ground::Source::calendar;
    json::IfAny<std::string> words;
    json::IfAny<std::string> record;
    NOWLINE_FIELDS(source, words, record)
  };

  Span span;
  /// What `because` says, as values.
  std::optional<Against> against;
  std::optional<bool> depends_on_zone;
  NOWLINE_FIELDS_AFTER(Complaint, span, against, depends_on_zone)

  /// Puts its message and reason in another language.
  void word_in(const Wording& wording);
};

struct Checked {
  /// Each a day, or an ISO 8601 interval of days.
  std::vector<std::string> dates;
  std::vector<Finding> findings;
  /// How many more there were than are listed.
  std::optional<std::int64_t> omitted_findings;
  json::IfAny<std::vector<std::string>> unchecked;
  NOWLINE_FIELDS(dates, findings, omitted_findings, unchecked)
};

Checked of(const CheckResult& result);
/// What a finding means, as one sentence.
std::string message_of(const nowline::Finding& finding, const Wording& wording);
/// The fact against it, as another.
std::string because_of(const nowline::Finding& finding, const Wording& wording);

}  // namespace nowline::shapes

namespace nowline {

std::string_view name_of(Ground::Source source);

template <>
struct json::As<Ground::Source> : ByName<Ground::Source::instructions> {};

}  // namespace nowline
