#pragma once

#include "check/shapes.hpp"
#include "ops/operation.hpp"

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
      "check", "Check the times in a model's answer or tool calls",
      "nowline check \"It shipped on 2024-03-05.\" --question \"What shipped this week?\"\n"
      "nowline check \"Due 2026-03-25.\" --range 2026-03-23..2026-03-29"};
  std::optional<std::string> text;
  std::optional<std::string> question;
  std::optional<json::Source> range;
  std::optional<std::string> id;
  std::optional<std::string> conversation;
  std::optional<std::vector<json::Any>> messages;
  std::optional<json::List> tools;
  std::optional<std::vector<json::Any>> tool_calls;
  NOWLINE_PARAMETERS(
      (text, "The answer"), (question, "What was asked"),
      (range, "The window that was asked about: START..END or an expression"),
      (id, "The id that prepare gave, which also tells the ledger the answer"),
      (conversation, "Whose stale conclusion the answer must not repeat undated"),
      (messages, "The conversation, as Chat Completions has it, each message perhaps with `at`"),
      (tools, "The tools' definitions, for their schemas"),
      (tool_calls, "The calls to check, each with a name and arguments"))

  struct Result : shapes::Checked {
    bool ok = true;
    std::vector<DateRange> windows;
    NOWLINE_FIELDS(ok, dates, findings, omitted_findings, unchecked, windows)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
