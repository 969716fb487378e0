#pragma once

#include "discourse/fact.hpp"
#include "json/view.hpp"

namespace nowline::ops {

/// A message in the form of Chat Completions, perhaps with its time.
struct GivenMessage {
  /// The source must outlive it. Throws Error.
  explicit GivenMessage(std::string_view source);

  bool is_system() const;
  std::string text() const;

  JsonDocument document;
  std::string_view role;
  discourse::Speaker speaker = discourse::Speaker::user;
  /// The content's strings.
  std::vector<JsonValue> texts;
  std::optional<Instant> at;
};

}  // namespace nowline::ops
