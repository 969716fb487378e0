#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "json/fields.hpp"
#include "json/tree.hpp"
#include "nowline/policy.hpp"

// The settings that a request's `policy` can also hold.
namespace nowline {

struct PolicySetting {
  std::string_view key;
  std::string_view help;
  std::function<void(Policy&, std::string_view)> apply;
  std::function<std::string(const Policy&)> read;
};

const std::vector<PolicySetting>& policy_settings();

std::string region_named(std::string_view name);

/// Applies a request's or a record's `policy`, and gives its terms. Throws Error, naming the key.
std::optional<json::Object> apply_policy(Policy& policy, const json::Object& fields);
/// Adds one term, given as an expression or as a cycle's `start`, `days` and `offset`.
void add_term(Terms& terms, std::string_view phrase, const Json& meaning);
/// The settings that differ from their defaults, with these terms, as apply_policy takes them.
json::Object describe(const Policy& policy, const std::optional<json::Object>& terms);

}  // namespace nowline
