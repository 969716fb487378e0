#include "call/review.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "check/any_zone.hpp"
#include "conversation/said.hpp"
#include "time/every_zone.hpp"

namespace nowline::call {
namespace {

constexpr std::size_t most_reported = 5;

}  // namespace

Review::Review(const Outgoing& outgoing, const Request& request)
    : outgoing_(outgoing), request_(request) {
  const bool has_results = std::ranges::any_of(
      outgoing.conversation.turns, [](const auto& turn) { return !turn.results.empty(); });
  evidence_.emplace(outgoing.prepared.value().read, request.context, request.policy, has_results)
      .manner.memo = outgoing.memo;
}

std::optional<CheckResult> Review::check(const conversation::Answer& answer) const {
  const std::vector<check::Call> calls =
      conversation::calls_of(answer, outgoing_.conversation, request_.tools->rules);
  const auto names_time = [this](const check::Call& call) {
    return check::names_time(call, request_.context, request_.policy);
  };
  const bool has_timed_call = std::ranges::any_of(calls, names_time);
  if (has_timed_call && !has_read_history_) {
    return std::nullopt;
  }
  const std::string spoken = answer.spoken();
  const auto timed = std::span(calls).first(has_timed_call ? calls.size() : 0);
  CheckResult result = check::check_reply(spoken, timed, evidence());
  if (!has_read_history_ && (!result.ok() || evidence().was_supply_needed())) {
    return std::nullopt;
  }
  if (calls.size() < answer.calls.size()) {
    result.unchecked.insert("calls_by_code");
  }
  std::erase_if(result.findings,
                [this](const Finding& one) { return request_.mode_of(one) == CheckMode::off; });
  discourse::Parses parses;
  return request_.knows_zone()
             ? result
             : check::in_every_zone(std::move(result), [&](const Zone& zone) {
                 return check::check_reply(spoken, timed, history_in(zone, &parses));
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

check::Evidence Review::history_in(const Zone& zone, discourse::Parses* parses) const {
  const auto occasion_of = [this](std::size_t turn) { return outgoing_.occasion_of(turn); };
  return {conversation::dialogue_of(outgoing_.conversation, occasion_of, request_.tools->rules),
          {request_.context.as_of(), zone},
          request_.policy,
          {outgoing_.conversation.has_unseen(), outgoing_.memo, parses}};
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
