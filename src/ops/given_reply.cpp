#include "ops/given_reply.hpp"

#include <algorithm>
#include <ranges>

#include "conversation/protocols/content.hpp"

namespace nowline::ops {

using discourse::Speaker;

GivenReply::GivenReply(const Check& request, Instant now)
    : text(request.text.value_or("")),
      tools_(request.tools ? std::string_view(request.tools->text) : "") {
  for (const json::Any& message :
       request.messages ? std::span(*request.messages) : std::span<const json::Any>()) {
    with_place(fmt::format("Message {}", messages.size() + 1), [&] { add_message(message.text); });
  }
  for (const json::Any& source :
       request.tool_calls ? std::span(*request.tool_calls) : std::span<const json::Any>()) {
    const JsonValue call = given_calls_.emplace_back(source.text).root();
    with_place(fmt::format("Call {}", calls.size() + 1), [&] { calls.push_back(call_of(call)); });
    made_.push_back({std::string(call["id"].text()), std::string(calls.back().tool),
                     std::string(calls.back().arguments)});
  }

  const bool is_given_apart = request.text || request.tool_calls;
  const bool ends_with_reply =
      !messages.empty() && messages.back().speaker == Speaker::assistant && !request.question;
  if (!is_given_apart && !ends_with_reply) {
    throw Error(ErrorCode::invalid_request,
                "check needs text or tool_calls, or messages that end with the assistant's.");
  }
  // A hook's messages may already have the reply, of whose calls it asks about one.
  if (!is_given_apart) {
    text = std::move(messages.back().text);
    calls = std::move(messages.back().calls);
    messages.pop_back();
  } else if (ends_with_reply) {
    messages.back().text.clear();
  }
  if (request.question) {
    messages.push_back({Speaker::user, *request.question});
  }

  // The last turn is of now, and an answer of the time of what it answers.
  const auto last_question = std::ranges::find(messages.rbegin(), messages.rend(), Speaker::user,
                                               &check::Message::speaker);
  const auto last_turn = std::find_if(last_question, messages.rend(), [](const auto& one) {
                           return one.speaker != Speaker::user;
                         }).base();
  for (auto message = messages.begin(); message != messages.end(); ++message) {
    const bool follows = message->speaker != Speaker::user && message != messages.begin();
    message->at = message->at
                      ? message->at
                      : (follows ? message[-1].at
                                 : (message >= last_turn ? std::optional(now) : std::nullopt));
  }
}

check::Call GivenReply::call_of(JsonValue call) const {
  const JsonValue function = call["function"] ? call["function"] : call;
  const std::string_view name = (function["name"] ? function["name"] : function["toolName"]).text();
  for (const std::string_view key : {"arguments", "args", "input"}) {
    if (const JsonValue arguments = function[key]; arguments && !name.empty()) {
      return {name, arguments.is_string() ? arguments.text() : arguments.raw(),
              conversation::schema_of(tools_.value(), name)};
    }
  }
  throw Error(ErrorCode::invalid_request, "It must be an object with name and arguments.");
}

void GivenReply::add_message(std::string_view source) {
  const GivenMessage& given = given_.emplace_back(source);
  const bool is_system = given.role == "system" || given.role == "developer";
  const auto texts = std::views::transform(given.texts, &JsonValue::text);
  check::Message message{is_system ? Speaker::tool : given.speaker,
                         fmt::format("{}", fmt::join(texts, "\n\n")),
                         given.at,
                         {},
                         is_system};
  for (const JsonValue call : given.document.root()["tool_calls"]) {
    message.calls.push_back(call_of(call));
  }
  // The Vercel AI SDK has calls and results as parts of the content.
  for (const JsonValue part : given.document.root()["content"]) {
    if (part["type"].text() == "tool-call") {
      message.calls.push_back(call_of(part));
    } else if (const JsonValue value = part["output"]["value"]) {
      message.text.append(value.is_string() ? value.text() : value.raw()) += '\n';
    }
  }
  messages.push_back(std::move(message));
}

}  // namespace nowline::ops
