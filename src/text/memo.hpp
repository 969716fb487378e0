#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

#include "text/digest.hpp"
#include "text/recent.hpp"

namespace nowline {

/// The results of slow functions, by a digest of all that they depend on. Any thread may use it.
class Memos {
 public:
  explicit Memos(std::size_t most_bytes) : recent_(most_bytes) {}

  void clear() {
    const std::lock_guard lock(mutex_);
    recent_.clear();
  }

 private:
  friend class Memo;

  std::mutex mutex_;
  Recent<Digest, void, std::unordered_map> recent_;
};

/// One request's use of them. With none, every result is worked out afresh.
class Memo {
 public:
  Memo() = default;
  /// `setting` stands for all that results depend on and their own keys leave out.
  Memo(Memos* memos, Digest setting) : memos_(memos), setting_(setting) {}

  explicit operator bool() const { return memos_ != nullptr; }
  /// The first piece names the function, and so the type of its result.
  Digest key(std::initializer_list<std::string_view> pieces) const {
    return memos_ != nullptr ? Digest::of(pieces, setting_) : Digest();
  }

  template <class Value>
  std::shared_ptr<const Value> find(const Digest& key) const {
    if (memos_ == nullptr) {
      return nullptr;
    }
    const std::lock_guard lock(memos_->mutex_);
    return std::static_pointer_cast<const Value>(memos_->recent_.find(key));
  }

  void keep(const Digest& key, std::shared_ptr<const void> value, std::size_t bytes,
            const std::optional<Digest>& outdated = {}) const {
    if (memos_ != nullptr) {
      const std::lock_guard lock(memos_->mutex_);
      memos_->recent_.erase(outdated.value_or(key));
      memos_->recent_.put(key, std::move(value), bytes);
    }
  }

  /// `bytes_of` gives about how much a result holds beside itself.
  template <class Make, class Measure>
  auto of(std::initializer_list<std::string_view> pieces, const Make& make,
          const Measure& bytes_of) const {
    using Value = decltype(make());
    const Digest own = key(pieces);
    std::shared_ptr<const Value> value = find<Value>(own);
    if (!value) {
      value = std::make_shared<const Value>(make());
      keep(own, value, sizeof(Value) + bytes_of(*value));
    }
    return value;
  }
  template <class Make>
  auto of(std::initializer_list<std::string_view> pieces, const Make& make) const {
    return *of(pieces, make, [](const auto& /*value*/) { return std::size_t{0}; });
  }

 private:
  Memos* memos_ = nullptr;
  Digest setting_;
};

}  // namespace nowline
