#include "ops/dify_knowledge.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "json/tree.hpp"
#include "json/view.hpp"
#include "ops/operations.hpp"

namespace nowline::ops {
namespace {

Json json_of(JsonValue value) {
  return value ? parse_json(value.raw()) : Json();
}

Json filter_of(JsonValue condition) {
  Json conditions = Json::array();
  for (const JsonValue one : condition["conditions"]) {
    const Json test = {{one["comparison_operator"].text(), json_of(one["value"])}};
    // Earlier versions of Dify send a list of names.
    Json any_name = Json::array();
    for (const JsonValue name : one["name"]) {
      any_name.push_back({{name.text(), test}});
    }
    conditions.push_back(any_name.empty() ? Json{{one["name"].text(), test}}
                                          : Json{{"$or", any_name}});
  }
  return conditions.empty()
             ? Json()
             : Json{{condition["logical_operator"].text() == "or" ? "$or" : "$and", conditions}};
}

}  // namespace

std::string dify_retrieval(Service& service, std::string_view body) {
  Json records = Json::array();
  // Dify tests an endpoint with an empty request when it is registered.
  if (body.empty() || body == "{}") {
    return to_text({{"records", records}});
  }

  const JsonDocument document(body);
  const JsonValue request = document.root();
  const Json threshold = json_of(request["retrieval_setting"]["score_threshold"]);
  const Json search = {{"collection", json_of(request["knowledge_id"])},
                       {"text", json_of(request["query"])},
                       {"k", json_of(request["retrieval_setting"]["top_k"])},
                       {"filter", filter_of(request["metadata_condition"])}};
  Result result = run(service, to_text(search), "search");
  for (Json& hit : result.fields["hits"]) {
    Json& metadata = hit["metadata"];
    for (const char* key :
         {"created_at", "valid_from", "valid_until", "outside_window", "superseded_by"}) {
      metadata[key] = hit[key];
    }
    // Dify sorts by score, so a newer version must not fall behind the one that it replaces.
    const Json score =
        records.empty() ? hit["score"] : std::min(hit["score"], records.back()["score"]);
    if (!threshold.is_number() || score >= threshold) {
      records.push_back(
          {{"content", hit["text"]},
           {"score", score},
           {"title", metadata.value("title", Json()).is_string() ? metadata["title"] : hit["id"]},
           {"metadata", metadata}});
    }
  }
  return to_text({{"records", records}});
}

}  // namespace nowline::ops
