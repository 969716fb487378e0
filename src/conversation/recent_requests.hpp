#pragma once

#include <mutex>

#include "conversation/keys.hpp"
#include "text/recent.hpp"

namespace nowline::conversation {

/// A request's bytes and their JSON.
struct Body {
  std::string text;
  std::optional<JsonDocument> document;
};

/// The last request of each recent conversation, so that only what the next one adds to it has to
/// be parsed and hashed. They are told by their bytes, which is faster than by a hash, and cannot
/// be wrong. Any thread may use it.
class RecentRequests {
 public:
  struct Request {
    /// No request is compared with those of another owner.
    Digest owner;
    std::shared_ptr<const Body> body;
    TurnDigests digests;
  };
  struct Match {
    /// Null if none begins like it.
    std::shared_ptr<const Request> request;
    /// How many bytes they begin with alike.
    std::size_t common = 0;
  };

  explicit RecentRequests(std::size_t most_bytes) : recent_(most_bytes) {}

  Match nearest(const Digest& owner, std::string_view text);
  /// It takes the place of its match, if it goes on from that.
  void add(Request request, const Match& match);
  void clear();

 private:
  struct Key {
    Digest owner;
    std::string_view text;
    /// Of one that is being looked for: what it has in common with those it was compared with.
    std::map<const char*, std::size_t>* common = nullptr;

    bool operator<(const Key& other) const;
  };

  std::mutex mutex_;
  Recent<Key, Request> recent_;
};

}  // namespace nowline::conversation
