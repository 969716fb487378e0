#pragma once

#include <optional>

#include "discourse/reader.hpp"

namespace nowline::memory {

/// Makes the messages of one conversation safe to replay now, oldest first.
class Replay {
 public:
  Replay(const TimeContext& context, const Policy& policy)
      : context_(context), policy_(policy), reader_(context, policy, {.is_cautious = true}) {}

  /// Relative words get their dates, and a statement of what today was is marked as past. Code and
  /// quoted text stay as they are. With no `said_at` nothing is anchored, since we never invent
  /// when it was said. Doing it twice changes nothing.
  std::string of(discourse::Speaker speaker, std::string_view message,
                 std::optional<Instant> said_at);

 private:
  const TimeContext& context_;
  const Policy& policy_;
  discourse::Reader reader_;
};

}  // namespace nowline::memory
