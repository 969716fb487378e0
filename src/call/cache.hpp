#pragma once

#include "conversation/recent_requests.hpp"
#include "text/memo.hpp"

namespace nowline::call {

/// What earlier calls have read, so that a call's cost follows its new turn and not its
/// conversation. It changes no result. Any thread may use it.
struct Cache {
  explicit Cache(std::size_t most_bytes) : requests(most_bytes / 4 * 3), memos(most_bytes / 4) {}

  void clear() {
    requests.clear();
    memos.clear();
  }

  conversation::RecentRequests requests;
  Memos memos;
};

}  // namespace nowline::call
