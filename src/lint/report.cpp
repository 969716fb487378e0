#include "lint/report.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "text/text.hpp"

namespace nowline::lint {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 8> checks = {{
    {"refreshed", "The current time was refreshed for this run"},
    {"prompt", "The prompt presents no earlier date as today"},
    {"memory", "The replayed memory holds no old time statement"},
    {"writes", "No step wrote the time into a variable or a summary"},
    {"variables", "The variables have updated_at and no time field"},
    {"guard", "The time guard is there"},
    {"cache", "The system prompt holds no time of day"},
    {"turns", "Memory replays each turn as it was sent"},
}};

}  // namespace

void Report::add(const Fault& fault, Place place) {
  constexpr std::size_t longest_quotation = 200;
  begin({fault.check});
  place.text = std::string(text::prefix(place.text, longest_quotation));
  findings_.emplace_back(fault, std::move(place));
}

Diagnosis Report::of_kind(std::string_view kind) const {
  Diagnosis diagnosis{findings_.empty(), kind};
  for (std::size_t index = 0; index < checks.size(); ++index) {
    if (Check(index) == Check::turns && !begun_.contains(Check::turns)) {
      continue;
    }
    const auto [name, title] = checks.at(index);
    const std::size_t before = diagnosis.findings.size();
    for (const auto& [fault, place] : findings_) {
      if (fault.check == Check(index)) {
        diagnosis.findings.push_back(
            {name, fault.code, place.path, place.text, place.span, fault.message, fault.fix});
      }
    }
    diagnosis.checks.push_back({name, title,
                                begun_.contains(Check(index))
                                    ? std::optional(diagnosis.findings.size() == before)
                                    : std::nullopt});
  }
  return diagnosis;
}

}  // namespace nowline::lint
