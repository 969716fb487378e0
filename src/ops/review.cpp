#include "ops/review.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace nowline::ops {
namespace {

constexpr std::size_t most_reported = 5;

}  // namespace

void append(CheckResult& all, const CheckResult& more) {
  std::ranges::copy(more.dates, std::back_inserter(all.dates));
  std::ranges::copy(more.findings, std::back_inserter(all.findings));
}

CheckResult Review::check_once(const conversation::Answer& answer) const {
  CheckResult result = check_answer(answer.spoken(), expectation, context_, policy_);
  for (const conversation::ToolCall& call : answer.calls) {
    append(result, check_tool_call(call.name, call.arguments, expectation, context_, policy_));
  }
  return result;
}

CheckResult Review::check(const conversation::Answer& answer) {
  CheckResult result = check_once(answer);
  if (result.ok() || history_read_) {
    return result;
  }
  read_history();
  return check_once(answer);
}

void Review::read_history() {
  history_read_ = true;

  // Retrieved passages are the only lines of a note that begin with a brace.
  const auto supply_passages = [&](std::string_view note) {
    expectation.supply(note.substr(std::min(note.find("\n{"), note.size())), context_, policy_);
  };
  supply_passages(record_.note);
  for (const JsonValue string : conversation_.system) {
    expectation.supply(string.text(), context_, policy_);
  }

  for (std::size_t index = 0; index < conversation_.turns.size(); ++index) {
    const conversation::Turn& turn = conversation_.turns[index];
    const auto& entry = recalled_.entries[index];
    const TimeContext then(entry ? entry->as_of : context_.as_of(), context_.zone());
    supply_passages(entry ? std::string_view(entry->note) : "");
    for (const auto* texts : {&turn.said, &turn.tool_results}) {
      for (const std::string_view text : *texts) {
        expectation.supply(text, then, policy_);
      }
    }
  }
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
                     json::text_of(complaints));
}

}  // namespace nowline::ops
