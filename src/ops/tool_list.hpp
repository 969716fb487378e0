#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "ops/operations.hpp"

namespace nowline::ops {

struct Tool {
  /// One call of a tool, whose arguments are all strings.
  struct Use {
    Service& service;
    const Json& arguments;
    Json context;

    /// Empty if the argument was left out.
    std::string text(const char* name) const;
    /// Runs an operation in the zone that the argument names, or else in the context's.
    Json run(std::string_view operation, Json fields, const char* zone_argument = "timezone") const;
  };

  std::string_view name;
  std::string_view description;
  std::vector<Parameter> parameters;
  Json (*use)(const Use&);
  bool needs_collection = false;
};

/// The tools that a model is offered.
const std::vector<Tool>& all_tools();

}  // namespace nowline::ops
