#include "conversation/recent_requests.hpp"

#include "text/text.hpp"

namespace nowline::conversation {

// A comparison is a pass over both, so none is made twice, and none of a key with itself.
bool RecentRequests::Key::operator<(const Key& other) const {
  if (owner != other.owner || text.data() == other.text.data()) {
    return owner < other.owner;
  }
  const std::size_t size = text::common_size(text, other.text);
  if (other.common != nullptr) {
    (*other.common)[text.data()] = size;
  }
  return text.substr(size, 1) < other.text.substr(size, 1);
}

RecentRequests::Match RecentRequests::nearest(const Digest& owner, std::string_view text) {
  std::map<const char*, std::size_t> compared;
  std::unique_lock lock(mutex_);
  const auto [before, after] = recent_.around({owner, text, &compared});
  lock.unlock();

  // A search cannot know its neighbours without comparing them.
  Match best;
  for (const auto& one : {before, after}) {
    const std::size_t common = one ? compared[one->body->text.data()] : 0;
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
