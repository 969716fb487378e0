#pragma once

#include "call/request.hpp"
#include "ops/service.hpp"

namespace nowline::ops {

struct NotedBatch {
  /// Nothing if it holds no request to a model.
  std::optional<std::string> body;
  /// Of the store, if any.
  std::string failure;
};

/// Gives each request of a batch its guard and notes, as of the batch's submission, and a record.
/// `usual` is what its headers say, and `on_record` hears of each. Throws Error as a call would.
NotedBatch note_batch(Service& service, std::string_view body, const call::Request& usual,
                      const std::function<void(const audit::Record&)>& on_record);

}  // namespace nowline::ops
