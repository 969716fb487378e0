#pragma once

#include <map>
#include <mutex>

#include "check/prompt_time.hpp"
#include "conversation/digest.hpp"

namespace nowline::conversation {

/// What was found in recent system prompts, which seldom change and take far longer to read than to
/// hash. It holds no prompt, and changes no result. Any thread may use it.
class PromptMemo {
 public:
  /// `policy` stands for all of the policy that `read` goes by.
  template <class Read>
  check::PromptTime of(std::string_view prompt, const TimeContext& context, std::string_view policy,
                       const Read& read) {
    const Digest key = Digest::of({prompt, policy, context.zone().name(), context.today().iso(),
                                   Zone::utc().at(context.as_of()).date.iso()});
    std::unique_lock lock(mutex_);
    if (const auto known = found_.find(key); known != found_.end()) {
      return known->second;
    }
    lock.unlock();
    check::PromptTime found = read();
    lock.lock();
    if (found_.size() >= capacity) {
      found_.clear();
    }
    if (found.holds_all_day) {
      found_.emplace(key, found);
    }
    return found;
  }

  template <class Read>
  bool has_limit(std::string_view prompt, std::string_view policy, const Read& read) {
    const Digest key = Digest::of({prompt, policy});
    std::unique_lock lock(mutex_);
    if (const auto known = limited_.find(key); known != limited_.end()) {
      return known->second;
    }
    lock.unlock();
    const bool found = read();
    lock.lock();
    if (limited_.size() >= capacity) {
      limited_.clear();
    }
    return limited_[key] = found;
  }

 private:
  static constexpr std::size_t capacity = 4096;

  std::mutex mutex_;
  std::map<Digest, check::PromptTime> found_;
  std::map<Digest, bool> limited_;
};

}  // namespace nowline::conversation
