#include "check/any_zone.hpp"

#include <algorithm>
#include <map>

#include "time/every_zone.hpp"

namespace nowline::check {
namespace {

auto place_of(const Finding& finding) {
  return std::tuple(finding.tool, finding.path, finding.span.begin, finding.text);
}

void widen(Finding& finding, const Finding& elsewhere) {
  if (finding.right == elsewhere.right && finding.expected == elsewhere.expected) {
    return;
  }
  finding.depends_on_zone = true;
  finding.right.clear();
  const DateRange one = finding.expected.value_or(DateRange());
  const DateRange other = elsewhere.expected.value_or(DateRange());
  const bool are_closed = one.start && one.end && other.start && other.end;
  finding.expected =
      are_closed
          ? std::optional(DateRange{std::min(one.start, other.start), std::max(one.end, other.end)})
          : std::nullopt;
}

}  // namespace

CheckResult in_every_zone(CheckResult in_utc,
                          const std::function<CheckResult(const Zone&)>& check) {
  // Only a time of day can be right in some zone and wrong in both the farthest and UTC.
  const auto is_of_days = [](const Finding& one) {
    return one.tool.empty() && one.code != FindingCode::wrong_time &&
           one.code != FindingCode::wrong_offset && one.code != FindingCode::wrong_count;
  };
  std::vector<Finding>& findings = in_utc.findings;
  for (std::size_t tried = 0; const Zone& zone : every_other_zone()) {
    if (findings.empty() ||
        (tried++ >= farthest_zones().size() && std::ranges::all_of(findings, is_of_days))) {
      break;
    }
    std::map<decltype(place_of(findings.front())), Finding> there;
    for (const Finding& finding : check(zone).findings) {
      there.emplace(place_of(finding), finding);
    }
    std::erase_if(findings,
                  [&there](const Finding& one) { return !there.contains(place_of(one)); });
    for (Finding& finding : findings) {
      widen(finding, there.at(place_of(finding)));
    }
  }
  return in_utc;
}

}  // namespace nowline::check
