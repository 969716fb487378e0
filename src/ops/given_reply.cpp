#include "ops/given_reply.hpp"

#include <algorithm>
#include <utility>

#include "conversation/protocols/chat_messages.hpp"
#include "conversation/said.hpp"

namespace nowline::ops {

GivenReply::GivenReply(const Check& request, Instant now, const timeline::Toolbox& toolbox)
    : answer{request.text.value_or("")},
      tools_(request.tools ? std::string_view(request.tools->text) : "") {
  conversation_.add_tools(tools_.value());
  for (const json::Any& message :
       request.messages ? std::span(*request.messages) : std::span<const json::Any>()) {
    with_place(fmt::format("Message {}", given_.size() + 1), [&] { add_message(message.text); });
  }
  for (const json::Any& call :
       request.tool_calls ? std::span(*request.tool_calls) : std::span<const json::Any>()) {
    answer.calls.push_back(conversation::chat_messages::call_in(JsonDocument(call.text).root()));
    if (answer.calls.back().name.empty() || answer.calls.back().arguments.empty()) {
      throw Error(ErrorCode::invalid_request,
                  fmt::format("Call {}: It must be an object with name and arguments.",
                              answer.calls.size()));
    }
  }

  const bool is_given_apart = request.text || request.tool_calls;
  const bool ends_with_reply = !given_.empty() &&
                               given_.back().speaker == discourse::Speaker::assistant &&
                               !request.question;
  if (!is_given_apart && !ends_with_reply) {
    throw Error(ErrorCode::invalid_request,
                "check needs text or tool_calls, or messages that end with the assistant's.");
  }
  // A hook's messages may already have the reply, of whose calls it asks about one.
  if (!is_given_apart) {
    answer = std::exchange(conversation_.open_answer(), {});
  } else if (ends_with_reply) {
    conversation_.open_answer().text.clear();
  }
  if (request.question) {
    add_message(question_ = R"({"role":"user","content":)" + json_string(*request.question) + '}');
  }

  date_last_turn(now);
  calls = conversation::calls_of(answer, conversation_, toolbox);
  messages = conversation::dialogue_of(
      conversation_, [this](std::size_t turn) { return conversation::Occasion{times_[turn]}; },
      toolbox);
}

void GivenReply::add_message(std::string_view source) {
  const GivenMessage& given = given_.emplace_back(source);
  conversation::chat_messages::add(conversation_, given.document.root());
  times_.resize(conversation_.turns.size(), given.at);
}

// The person's last messages are of now, and a result of the time of what it follows.
void GivenReply::date_last_turn(Instant now) {
  const std::vector<conversation::Turn>& turns = conversation_.turns;
  auto first =
      std::ranges::find(turns.rbegin(), turns.rend(), true, &conversation::Turn::from_person);
  first =
      first == turns.rend() ? first : std::find_if(first + 1, turns.rend(), [](const auto& one) {
        return !one.from_person || one.answer;
      });
  for (std::size_t turn = 0; turn < turns.size(); ++turn) {
    if (!times_[turn] && turn > 0 && !turns[turn].from_person) {
      times_[turn] = times_[turn - 1];
    } else if (!times_[turn] && std::cmp_greater_equal(turn, turns.rend() - first)) {
      times_[turn] = now;
    }
  }
}

}  // namespace nowline::ops
