#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "audit/json.hpp"
#include "nowline/policy.hpp"

// The settings that a request's `policy` can also hold.
namespace nowline::ops {

struct PolicySetting {
  std::string_view key;
  std::string_view help;
  std::function<void(Policy&, std::string_view)> apply;
  std::function<std::string(const Policy&)> read;
};

const std::vector<PolicySetting>& policy_settings();

/// Throws Error, naming the key.
void apply_policy(Policy& policy, const Json& fields);

/// Adds one term, given as an expression or as a cycle's `start`, `days` and `offset`.
void add_term(Terms& terms, std::string_view phrase, const Json& meaning);

/// The locale and the settings that differ from their defaults, as apply_policy takes them.
Json describe(const Policy& policy);

}  // namespace nowline::ops
