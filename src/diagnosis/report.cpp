#include "diagnosis/report.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "text/text.hpp"

namespace nowline::diagnosis {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 7> checks = {{
    {"refreshed", "The current time was refreshed for this run"},
    {"prompt", "The prompt presents no earlier date as today"},
    {"memory", "The replayed memory holds no old time statement"},
    {"writes", "No step wrote the time into a variable or a summary"},
    {"variables", "The variables have updated_at and no time field"},
    {"guard", "The time guard is there"},
    {"cache", "The system prompt holds no time of day"},
}};

}  // namespace

void Report::add(const Fault& fault, Place place) {
  constexpr std::size_t longest_quotation = 200;
  begin(fault.check);
  place.text = std::string(text::prefix(place.text, longest_quotation));
  findings_.emplace_back(fault, std::move(place));
}

Json Report::json() const {
  Json report = {{"ok", findings_.empty()}, {"checks", Json::array()}, {"findings", Json::array()}};
  for (std::size_t index = 0; index < checks.size(); ++index) {
    const auto [name, title] = checks.at(index);
    const std::size_t before = report["findings"].size();
    for (const auto& [fault, place] : findings_) {
      if (fault.check == Check(index)) {
        report["findings"].push_back({{"check", name},
                                      {"code", fault.code},
                                      {"path", place.path},
                                      {"text", place.text},
                                      {"span", place.span ? to_json(*place.span) : Json()},
                                      {"message", fault.message},
                                      {"fix", fault.fix}});
      }
    }
    report["checks"].push_back(
        {{"name", name},
         {"title", title},
         {"ok", begun_.at(index) ? Json(report["findings"].size() == before) : Json()}});
  }
  return report;
}

}  // namespace nowline::diagnosis
