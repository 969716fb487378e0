#pragma once

#include <optional>

#include "nowline/language.hpp"
#include "retrieval/router_model.hpp"

namespace nowline::retrieval {

/// Whether a question needs retrieval.
struct Route {
  bool retrieve = true;
  std::string reason;
  /// Set if a model decided, and not the rule.
  std::optional<double> probability;
};

/// The rule retrieves unless it is sure that the answer cannot depend on time. `model` may be null.
/// It decides only for a question whose words it knows, and that names no time after the cutoff.
Route route(std::string_view question, const RouterModel* model,
            std::optional<Date> knowledge_cutoff, const TimeContext& context, const Policy& policy);

}  // namespace nowline::retrieval
