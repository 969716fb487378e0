#include "conversation/recent_requests.hpp"

#include "text/text.hpp"

namespace nowline::conversation {

RecentRequests::Match RecentRequests::nearest(const Digest& owner, std::string_view text) {
  std::unique_lock lock(mutex_);
  const auto [before, after] = recent_.around({owner, text});
  lock.unlock();

  Match best;
  for (const auto& one : {before, after}) {
    const std::size_t common =
        one && one->owner == owner ? text::common_size(text, one->body->text) : 0;
    best = common > best.common ? Match{one, common} : best;
  }
  return best;
}

void RecentRequests::add(Request request, const Match& match) {
  constexpr std::size_t bytes_of_turn = sizeof(TurnDigests::Turn) + 160;
  const Body& body = *request.body;
  const std::size_t bytes = sizeof request + body.text.capacity() + body.document.value().bytes() +
                            request.digests.turns.size() * bytes_of_turn;
  const auto own = std::make_shared<const Request>(std::move(request));

  // Another conversation has only the system prompt in common with it.
  const auto* earlier = match.request.get();
  const bool goes_on =
      earlier != nullptr &&
      earlier->digests.turns[(earlier->digests.turns.size() - 1) / 2]->end <= match.common;
  const std::lock_guard lock(mutex_);
  if (goes_on) {
    recent_.erase({earlier->owner, earlier->body->text});
  }
  recent_.put({own->owner, body.text}, own, bytes);
}

void RecentRequests::clear() {
  const std::lock_guard lock(mutex_);
  recent_.clear();
}

}  // namespace nowline::conversation
