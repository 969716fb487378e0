#pragma once

#include "conversation/protocols/protocol.hpp"

namespace nowline::conversation {

/// The requests in a batch that is being submitted: Anthropic's list, or a file for OpenAI.
class BatchItems {
 public:
  struct Item {
    Protocol::Route route;
    std::string custom_id;
    /// Within the batch's own bytes.
    std::string_view body;
  };

  /// Whether a POST to this path may be one.
  static bool may_be_at(std::string_view path);

  /// Whether an upload that begins so is a file of requests.
  static bool begins_file(std::string_view beginning);

  /// Has none if the bytes are no batch. They must outlive it. Throws Error past the limits of
  /// JSON.
  explicit BatchItems(std::string_view bytes);

  std::vector<Item> all;
};

}  // namespace nowline::conversation
