#include "check/shapes.hpp"

#include <array>

#include "check/stated.hpp"

std::string_view nowline::name_of(Ground::Source source) {
  return std::array{"calendar", "clock", "user",   "agreed",
                    "result",   "call",  "schema", "instructions"}
      .at(static_cast<std::size_t>(source));
}

namespace nowline::shapes {

std::string message_of(const nowline::Finding& finding, const Wording& wording) {
  const std::string days = finding.expected ? wording.range(*finding.expected) : "";
  if (finding.depends_on_zone && finding.code != FindingCode::in_the_past) {
    const bool is_of_day =
        finding.code == FindingCode::wrong_day || finding.code == FindingCode::wrong_today ||
        finding.code == FindingCode::wrong_year || finding.code == FindingCode::outside_window;
    return wording.say("in_no_zone", finding.text) +
           (is_of_day && !days.empty() ? wording.say("should_be_within", days) : "");
  }
  return wording.say(name_of(finding.code), fmt::arg("text", finding.text),
                     fmt::arg("expected", finding.right.empty() ? days : finding.right));
}

std::string because_of(const nowline::Finding& finding, const Wording& wording) {
  const Ground& ground = finding.because;
  const std::string cause =
      wording.say(fmt::format("because_{}", name_of(ground.source)), ground.words);
  return ground.record.empty()
             ? cause
             : cause + wording.say("space") + wording.say("because_result", ground.record);
}

void Finding::word_in(const Wording& wording) {
  for (int number = 0; number <= static_cast<int>(FindingCode::misreported); ++number) {
    if (const auto own = static_cast<FindingCode>(number); name_of(own) == code) {
      const Against ground = against.value_or(Against());
      const nowline::Finding whole{own,
                                   text,
                                   span,
                                   found,
                                   expected,
                                   tool,
                                   path,
                                   right,
                                   {ground.source, ground.words, ground.record},
                                   depends_on_zone.has_value()};
      message = message_of(whole, wording);
      because = against ? because_of(whole, wording) : std::string(because);
    }
  }
}

Checked of(const CheckResult& result) {
  Checked checked{.omitted_findings = beyond_listed(result.findings.size())};
  checked.unchecked.assign(result.unchecked.begin(), result.unchecked.end());
  for (const nowline::Mention& mention : result.dates) {
    checked.dates.push_back(check::spelled(check::ranges_of(mention).front()));
  }
  for (const nowline::Finding& finding : result.findings) {
    if (checked.findings.size() < most_listed) {
      checked.findings.push_back(
          {{std::string(name_of(finding.code)), finding.text,
            message_of(finding, Language::usual().wording()), finding.found, finding.expected,
            finding.tool, finding.path, finding.right,
            because_of(finding, Language::usual().wording())},
           finding.span,
           Finding::Against{finding.because.source, finding.because.words, finding.because.record},
           finding.depends_on_zone ? std::optional(true) : std::nullopt});
    }
  }
  return checked;
}

}  // namespace nowline::shapes
