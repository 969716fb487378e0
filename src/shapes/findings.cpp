#include "shapes/findings.hpp"

#include <array>

#include "check/stated.hpp"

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
  static constexpr std::array keys = {"because_calendar", "because_clock",  "because_user",
                                      "because_agreed",   "because_result", "because_call",
                                      "because_schema"};
  return wording.say(keys.at(static_cast<std::size_t>(finding.because.source)),
                     finding.because.words);
}

Checked of(const CheckResult& result) {
  Checked checked;
  for (const nowline::Mention& mention : result.dates) {
    checked.dates.push_back(check::spelled(check::ranges_of(mention).front()));
  }
  for (const nowline::Finding& finding : result.findings) {
    if (finding.found && finding.code != FindingCode::wrong_weekday) {
      checked.unexpected.push_back(check::spelled(*finding.found));
    }
    if (checked.findings.size() < most_listed) {
      checked.findings.push_back({{std::string(name_of(finding.code)), finding.text,
                                   message_of(finding, Language::usual().wording()), finding.found,
                                   finding.expected, finding.tool, finding.path, finding.right,
                                   because_of(finding, Language::usual().wording())},
                                  finding.span});
    }
  }
  return checked;
}

}  // namespace nowline::shapes
