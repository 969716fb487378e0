#pragma once

#include "ops/operation.hpp"
#include "shapes/findings.hpp"

namespace nowline::ops {

struct Prepare {
  static constexpr About about{
      "prepare", "Add the guard and the notes to a request for a model",
      R"(nowline prepare '{"messages": [{"role": "user", "content": "What is due this week?"}]}')"};
  static std::string_view protocol_help();
  json::Object body;
  std::optional<std::string> protocol;
  json::IfAny<std::string> conversation;
  json::IfAny<std::string> collection;
  NOWLINE_PARAMETERS((body, "The request's JSON"), (protocol, protocol_help()),
                     (conversation, "A name that keeps this conversation apart from others"),
                     (collection, "Retrieve from this collection when the router says so"))

  struct Result {
    std::string id;
    std::string note;
    std::optional<json::Map<std::string>> headers;
    json::IfAny<std::vector<std::string>> failures;
    json::Object body;
    NOWLINE_FIELDS(id, note, headers, failures, body)
  };
  Result run(Context& context) const;
};

struct Check {
  static constexpr About about{
      "check", "Check the dates in a model's answer",
      "nowline check \"It shipped on 2024-03-05.\" --question \"What shipped this week?\"\n"
      "nowline check \"Due 2026-03-25.\" --range 2026-03-23..2026-03-29"};
  std::string text;
  std::optional<std::string> question;
  std::optional<json::Source> range;
  std::optional<std::string> id;
  std::optional<std::string> conversation;
  NOWLINE_PARAMETERS((text, "The answer"), (question, "What was asked"),
                     (range, "The window that was asked about: START..END or an expression"),
                     (id, "The id that prepare gave, which also tells the ledger the answer"),
                     (conversation, "Whose stale conclusion the answer must not repeat undated"))

  struct Result : shapes::Checked {
    bool ok = true;
    std::vector<DateRange> windows;
    NOWLINE_FIELDS(ok, dates, unexpected, findings, windows)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
