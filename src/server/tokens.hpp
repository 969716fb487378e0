#pragma once

#include <map>
#include <set>

#include "ops/caller.hpp"
#include "store/token_table.hpp"
#include "store/workers.hpp"

namespace nowline::server {

/// How the tokens that nowline makes begin.
constexpr std::string_view token_prefix = "nowline_";

/// A new token's secret, and what is stored of it.
std::pair<std::string, store::Token> make_token();

/// The server's copy of the stored tokens. While the store is away, it goes by the last one.
class Tokens {
 public:
  using Clock = std::chrono::steady_clock;
  struct Holder {
    std::string tenant;
    ops::Caller caller;
  };
  struct Copy {
    /// Null for one that is unknown or revoked.
    const Holder* holder_of(std::string_view secret) const;

    std::map<Digest, Holder> holders;
    /// Revoked ones count too, so that revoking the last opens nothing.
    bool has_any = false;
    std::set<std::string> named_tenants;
  };

  explicit Tokens(store::Database& database) : table_(database) { reader_.linger(); }

  /// Throws Error.
  void read();
  std::shared_ptr<const Copy> copy() const;
  /// Whether the store has not been asked for so long.
  bool is_older_than(Clock::duration age) const { return Clock::now() - asked_at_.load() > age; }
  /// Reads them on another thread, where it calls `done`, even after a failure.
  void refresh(std::function<void()> done);
  void close() { reader_.join(); }

 private:
  store::TokenTable table_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Copy> copy_ = std::make_shared<const Copy>();
  std::atomic<Clock::time_point> asked_at_;
  store::Workers reader_{1};
};

}  // namespace nowline::server
