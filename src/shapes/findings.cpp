#include "shapes/findings.hpp"

#include "check/stated.hpp"

namespace nowline::shapes {

std::string message_of(const nowline::Finding& finding, const Wording& wording) {
  return wording.say(
      name_of(finding.code), fmt::arg("text", finding.text),
      fmt::arg("expected", finding.expected ? wording.range(*finding.expected) : ""));
}

Checked of(const CheckResult& result) {
  const auto iso = [](const DateRange& range) {
    const auto end = [](const std::optional<Date>& date) { return date ? date->iso() : ".."; };
    return range.is_one_day() ? end(range.start) : end(range.start) + '/' + end(range.end);
  };
  Checked checked;
  for (const nowline::Mention& mention : result.dates) {
    checked.dates.push_back(iso(check::ranges_of(mention).front()));
  }
  for (const nowline::Finding& finding : result.findings) {
    if (finding.found && finding.code != FindingCode::wrong_weekday) {
      checked.unexpected.push_back(iso(*finding.found));
    }
    if (checked.findings.size() < most_listed) {
      checked.findings.push_back({{std::string(name_of(finding.code)), finding.text,
                                   message_of(finding, Language::usual().wording()), finding.found,
                                   finding.expected, finding.tool},
                                  finding.span});
    }
  }
  return checked;
}

}  // namespace nowline::shapes
