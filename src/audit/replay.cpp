#include "audit/replay.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "nowline/language.hpp"

namespace nowline::audit {
namespace {

bool mean_the_same(const Json& one, const Json& other) {
  return std::ranges::all_of(
      std::array{"status", "range", "instants", "candidates"},
      [&](const char* key) { return one.value(key, Json()) == other.value(key, Json()); });
}

}  // namespace

Json replay(const Json& record, const TimeContext& context, const Policy& policy) {
  const TimeContext asked(record.contains("asked_at")
                              ? parse_instant(record["asked_at"].get<std::string>())
                              : context.as_of(),
                          context.zone());
  const Json rescanned = to_json(scan(record.value("question", ""), asked, policy), asked.zone());

  Json expressions = Json::array();
  Json differences = Json::array();
  Json skipped = Json::array();
  for (const Json& recorded : record.at("expressions")) {
    const auto text = recorded.at("text").get<std::string>();
    const auto in_question = std::ranges::find_if(
        rescanned, [&](const Json& mention) { return mention.at("span") == recorded.at("span"); });
    if (in_question == rescanned.end() && recorded.contains("needs_neighbours")) {
      skipped.push_back(text);
      continue;
    }
    const Json replayed = in_question != rescanned.end()
                              ? *in_question
                              : to_json(resolve(text, asked, policy), asked.zone());
    if (!mean_the_same(recorded, replayed)) {
      differences.push_back({{"text", text}, {"recorded", recorded}, {"replayed", replayed}});
    }
    expressions.push_back(replayed);
  }
  return {{"id", record.at("id")},
          {"same", differences.empty()},
          {"expressions", expressions},
          {"differences", differences},
          {"skipped", skipped}};
}

}  // namespace nowline::audit
