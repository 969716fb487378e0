#pragma once

#include "ops/operation.hpp"

namespace nowline::adapters {

struct Tool {
  std::string_view name;
  std::string_view description;
  std::vector<json::Schema> parameters;
  /// Gives what the model is to read.
  Json (*use)(JsonValue arguments, ops::Context context);
  bool needs_collection = false;
};

/// The tools that a model is offered.
const std::vector<Tool>& all_tools();

}  // namespace nowline::adapters
