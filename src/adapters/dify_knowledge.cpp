#include "adapters/dify_knowledge.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "ops/passages.hpp"
#include "ops/searches.hpp"
#include "text/text.hpp"

namespace nowline::adapters {
namespace {

struct Dated : ops::Hit {
  NOWLINE_FIELDS(created_at, valid_from, valid_until, outside_window, superseded_by)
};

Json filter_of(JsonValue condition) {
  Json conditions = Json::array();
  for (const JsonValue one : condition["conditions"]) {
    const std::string_view name_of_test = one["comparison_operator"].text();
    // Its list is one string.
    const bool is_list =
        (name_of_test == "in" || name_of_test == "not in") && one["value"].is_string();
    const Json test = {{name_of_test, is_list ? Json(text::split(one["value"].text(), ','))
                                              : tree_of(one["value"])}};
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

std::string dify_retrieval(ops::Service& service, std::string_view body) {
  Json records = Json::array();
  // Dify tests an endpoint with an empty request when it is registered.
  if (body.empty() || body == "{}") {
    return to_text({{"records", records}});
  }

  const JsonDocument document(body);
  const JsonValue request = document.root();
  const double threshold = request["retrieval_setting"]["score_threshold"].number().value_or(0);
  if (!request["knowledge_id"].is_string() || !request["query"].is_string()) {
    throw Error(ErrorCode::invalid_request, "The request needs a knowledge_id and a query.");
  }
  ops::Search search{.collection = std::string(request["knowledge_id"].text()),
                     .text = std::string(request["query"].text())};
  json::read(request["retrieval_setting"]["top_k"], search.k, "top_k");
  if (const Json filter = filter_of(request["metadata_condition"]); !filter.is_null()) {
    search.filter = {to_text(filter)};
  }

  ops::Context context = ops::Context::of(service);
  double score = std::numeric_limits<double>::max();
  for (const ops::Hit& hit : search.run(context).hits) {
    Json metadata = parse_json(hit.metadata.text);
    metadata.update(parse_json(json::text_of(Dated{hit})));
    // Dify sorts by score, so a newer version must not fall behind the one that it replaces.
    score = std::min(score, hit.score);
    if (score >= threshold) {
      // Dify shows the model nothing but the content.
      records.push_back(
          {{"content", to_text(ops::citation_of(hit, context.zone())) + '\n' + hit.text},
           {"score", score},
           {"title", hit.title.value_or(hit.id)},
           {"metadata", metadata}});
    }
  }
  return to_text({{"records", records}});
}

}  // namespace nowline::adapters
