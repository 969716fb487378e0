#include "call/review.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "check/any_zone.hpp"
#include "conversation/protocols/content.hpp"
#include "language/skimmer.hpp"
#include "text/text.hpp"
#include "time/every_zone.hpp"

namespace nowline::call {
namespace {

constexpr std::size_t most_reported = 5;

}  // namespace

Review::Review(const Outgoing& outgoing, const Request& request)
    : outgoing_(outgoing), request_(request) {
  const bool has_results = std::ranges::any_of(
      outgoing.conversation.turns, [](const auto& turn) { return !turn.results.empty(); });
  evidence_.emplace(outgoing.prepared.value().read, request.context, request.policy, has_results);
}

std::vector<check::Call> Review::calls_of(const conversation::Answer& answer) const {
  std::vector<check::Call> calls;
  calls.reserve(answer.calls.size());
  for (const conversation::ToolCall& call : answer.calls) {
    // Code makes its calls one at a time, so none can be judged by the others, or be taken back.
    if (!call.is_from_code) {
      calls.push_back(
          {call.name, call.arguments, conversation::schema_of(outgoing_.tools(), call.name)});
    }
  }
  return calls;
}

std::optional<CheckResult> Review::check(const conversation::Answer& answer) const {
  const std::vector<check::Call> calls = calls_of(answer);
  const auto names_time = [this](const check::Call& call) {
    return check::names_time(call, request_.context, request_.policy);
  };
  const bool has_timed_call = std::ranges::any_of(calls, names_time);
  if (has_timed_call && !has_read_history_) {
    return std::nullopt;
  }
  // A long answer is read up to a line's end, so that no expression is cut.
  const std::string spoken = answer.spoken();
  std::string_view head = text::prefix(spoken, Skimmer::usual_reach);
  if (head.size() < spoken.size()) {
    head = head.substr(0, head.find_last_of("\n.") + 1);
  }
  const auto timed = std::span(calls).first(has_timed_call ? calls.size() : 0);
  CheckResult result = check::check_reply(head, timed, evidence());
  if (!has_read_history_ && (!result.ok() || evidence().was_supply_needed())) {
    return std::nullopt;
  }
  return request_.knows_zone() ? result
                               : check::in_every_zone(std::move(result), [&](const Zone& zone) {
                                   return check::check_reply(head, timed, history_in(zone));
                                 });
}

Expectation Review::expectation() const {
  Expectation all = evidence().expectation();
  const auto add = [](std::vector<DateRange>& ranges, const std::vector<DateRange>& more) {
    const std::vector<DateRange> had = ranges;
    std::ranges::copy_if(more, std::back_inserter(ranges), [&had](const DateRange& one) {
      return std::ranges::find(had, one) == had.end();
    });
  };
  for (const Zone& zone : request_.knows_zone() ? std::span<const Zone>() : farthest_zones()) {
    const Expectation there = history_in(zone).expectation();
    add(all.windows, there.windows);
    add(all.mentioned, there.mentioned);
  }
  return all;
}

void Review::read_history() {
  evidence_.emplace(history_in(request_.context.zone()));
  has_read_history_ = true;
}

check::Evidence Review::history_in(const Zone& zone) const {
  using discourse::Speaker;
  const conversation::Conversation& asked = outgoing_.conversation;
  const conversation::Prepared& prepared = outgoing_.prepared.value();
  std::vector<check::Message> messages;
  const auto add_data = [&messages](std::string_view text, std::optional<Instant> at,
                                    bool is_system) {
    messages.push_back({Speaker::tool, std::string(text), at, {}, is_system});
  };
  const auto add_passages = [&](const conversation::Entry& entry) {
    if (const auto& quotation = entry.details.quotation) {
      // Its heading has a date of ours.
      add_data(std::string_view(entry.note).substr(entry.note.find('\n', quotation->begin + 1)), {},
               true);
    }
  };
  const auto add_answer = [&](const std::optional<conversation::Answer>& answer,
                              std::optional<Instant> at) {
    if (answer) {
      check::Message& message =
          messages.emplace_back(check::Message{Speaker::assistant, answer->spoken(), at});
      for (const conversation::ToolCall& call : answer->calls) {
        message.calls.push_back({call.name, call.arguments});
      }
    }
  };

  for (const JsonValue string : asked.system) {
    add_data(string.text(), {}, true);
  }
  add_answer(asked.greeting, {});
  for (std::size_t index = 0; index < asked.turns.size(); ++index) {
    const conversation::Turn& turn = asked.turns[index];
    const auto& entry = outgoing_.recalled.entries[index];
    const bool is_of_question = index + outgoing_.question.lead >= outgoing_.question.turn;
    const auto at = entry ? std::optional(entry->as_of)
                          : (is_of_question ? std::optional(prepared.asked_at) : std::nullopt);
    for (const conversation::ToolResult& result : turn.results) {
      for (const std::string_view text : result.texts()) {
        add_data(text, at, false);
      }
    }
    if (turn.from_person) {
      messages.push_back(
          {Speaker::user, fmt::format("{}", fmt::join(turn.texts(false), "\n\n")), at});
    }
    if (entry) {
      add_passages(*entry);
    }
    add_answer(turn.answer, at);
  }
  add_passages(prepared.entry);
  return {
      std::move(messages), {request_.context.as_of(), zone}, request_.policy, asked.has_unseen()};
}

bool has_wrong_call(const CheckResult& result) {
  return std::ranges::any_of(result.findings, [](const Finding& one) { return !one.tool.empty(); });
}

std::string notice_of_withholding(const std::vector<Finding>& findings, const Wording& wording) {
  const auto first =
      std::ranges::find_if(findings, [](const Finding& one) { return !one.tool.empty(); });
  return wording.say("withheld",
                     first == findings.end() ? "" : shapes::message_of(*first, wording));
}

std::string notice_for(const std::vector<Finding>& findings, const TimeContext& context,
                       const Wording& wording) {
  std::set<std::string> seen;
  std::string sentences;
  for (const Finding& finding : findings) {
    const std::string sentence = shapes::message_of(finding, wording);
    if (finding.tool.empty() && seen.size() < most_reported && seen.insert(sentence).second) {
      sentences += (sentences.ends_with('.') ? " " : "") + sentence;
    }
  }
  return sentences.empty()
             ? ""
             : "\n\n" + wording.say("notice", fmt::arg("today", wording.day(context.today())),
                                    fmt::arg("findings", sentences));
}

std::string follow_up_for(const std::vector<Finding>& findings, const Wording& wording) {
  const auto listed = shapes::of(CheckResult{.findings = findings}).findings;
  const std::vector<shapes::Complaint> complaints(
      listed.begin(), listed.begin() + std::min(listed.size(), most_reported));
  return fmt::format("<time_note>{}\n{{\"findings\":{}}}</time_note>", wording.say("retry"),
                     prompt::as_data(json::text_of(complaints)));
}

}  // namespace nowline::call
