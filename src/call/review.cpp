#include "call/review.hpp"

#include <algorithm>
#include <set>

#include "check/scanned.hpp"

namespace nowline::call {
namespace {

constexpr std::size_t most_reported = 5;

}  // namespace

Review::Review(const Outgoing& outgoing, const Request& request)
    : expectation(
          check::expectation_of(outgoing.question.text, outgoing.prepared.value().read.facts)),
      outgoing_(outgoing),
      request_(request) {}

CheckResult Review::check(const conversation::Answer& answer) const {
  CheckResult all;
  Skimmer skimmer;
  const auto add = [&](std::optional<std::string_view> tool, std::string_view text) {
    const auto& [context, policy] = std::tie(request_.context, request_.policy);
    const CheckResult more = check::check_scanned(tool, text, skimmer.scan(text, context, policy),
                                                  expectation, context, policy);
    std::ranges::copy(more.dates, std::back_inserter(all.dates));
    std::ranges::copy(more.findings, std::back_inserter(all.findings));
  };
  add(std::nullopt, answer.spoken());
  for (const conversation::ToolCall& call : answer.calls) {
    add(call.name, call.arguments);
  }

  // What went unread may have supplied any date.
  if (history_ && !history_->has_read_all()) {
    std::erase_if(all.findings, [](const Finding& finding) {
      return finding.code == FindingCode::outside_window || finding.code == FindingCode::wrong_year;
    });
  }
  return all;
}

void Review::read_history() {
  constexpr std::size_t reach = std::size_t{256} << 10U;
  Skimmer& skimmer = history_.emplace(reach);
  const TimeContext& now = request_.context;
  const auto supply = [&](std::string_view text, const TimeContext& context) {
    check::supply_scanned(expectation, text, skimmer.scan(text, context, request_.policy), context);
  };
  const auto supply_passages = [&](const conversation::Entry& entry) {
    if (const auto& quotation = entry.details.quotation) {
      // Its heading has a date of ours.
      supply(std::string_view(entry.note).substr(entry.note.find('\n', quotation->begin + 1)), now);
    }
  };

  supply_passages(outgoing_.prepared.value().entry);
  for (const JsonValue string : outgoing_.conversation.system) {
    supply(string.text(), now);
  }
  for (std::size_t index = 0; const conversation::Turn& turn : outgoing_.conversation.turns) {
    const auto& entry = outgoing_.recalled.entries[index++];
    if (entry) {
      supply_passages(*entry);
    }
    for (const std::string_view text : turn.texts(true)) {
      supply(text, entry ? TimeContext(entry->as_of, now.zone()) : now);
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

}  // namespace nowline::call
