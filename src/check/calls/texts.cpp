#include <algorithm>

#include "check/calls/calls.hpp"
#include "check/prose/answer.hpp"
#include "text/text.hpp"

namespace nowline::check {

std::optional<Finding> check_texts(const Calling& calling) {
  const Arguments& call = calling.call;
  const Evidence& evidence = calling.evidence;
  // A longer one is a document, which may be of any day.
  constexpr std::size_t longest = 1024;
  for (const timeline::Leaf& leaf : call.leaves) {
    const Place& whole = leaf.place;
    if (call.looks_up() || whole.text.size() > longest || leaf.key.head.has(Name::other) ||
        std::ranges::none_of(whole.text, text::is_digit)) {
      continue;
    }
    Answer answer(whole.text, evidence);
    check_dates(answer);
    for (auto& [begin, finding] : answer.findings) {
      // The user's own words are theirs to get wrong, and a mail's "tomorrow" is its reader's.
      const bool is_copied =
          std::ranges::any_of(evidence.read.facts, [&text = finding.text](const auto& fact) {
            return fact.text.find(text) != std::string::npos;
          });
      if (!is_copied &&
          (finding.code == FindingCode::wrong_weekday ||
           finding.code == FindingCode::impossible_date ||
           (finding.code == FindingCode::wrong_today && call.values.size() <= 1 &&
            (call.values.empty() || call.values.front().form == Value::Form::embedded)))) {
        finding.span = whole.part({begin, finding.span.end}).bytes;
        finding.path = whole.path;
        return std::move(finding);
      }
    }
  }
  return std::nullopt;
}

}  // namespace nowline::check
