#pragma once

#include "conversation/protocols/protocol.hpp"

namespace nowline::conversation {

/// How the paths of one provider's API begin.
struct Mount {
  /// The first is the usual one.
  static std::span<const Mount> all();
  /// Null if the path begins as none does.
  static const Mount* of(std::string_view path);

  bool is_usual() const { return this == all().data(); }

  std::string_view prefix;
  /// Whose errors its clients expect. Null if the rest of the request tells.
  const Protocol* protocol = nullptr;
  /// Empty unless they differ from the protocol's.
  std::string_view provider;
  std::string_view upstream_key;
  std::string_view upstream_help;
  /// Whether the base URL of any provider may end with it.
  bool may_end_any_base = true;
};

/// A base URL's path without the ending that a client's own path repeats, such as /openai/v1.
std::string_view root_of(std::string_view base_path, const Mount& own);

/// A path of Bedrock's, which ends with a model and what is asked of it.
struct BedrockPath {
  static BedrockPath of(std::string_view path);

  std::string model;
  std::string_view action;
};

/// Bedrock's Invoke takes each maker's own shape of request, which only the model's name tells.
std::optional<Protocol::Route> invoked_on_bedrock(std::string_view path);

/// The model that a path names by its deployment, or nothing.
std::string deployment_in(std::string_view path);

}  // namespace nowline::conversation
