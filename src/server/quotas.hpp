#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>

#include "settings/settings.hpp"

namespace nowline::server {

/// How much of its limits each tenant has used, in this process. Any thread may use it.
class Quotas {
 public:
  /// A request counts as under way for as long as this is held.
  using Place = std::shared_ptr<void>;

  /// Throws Refusal.
  Place take(const Settings& tenant);

 private:
  struct Use {
    int under_way = 0;
    /// When its requests so far would have been made, at an even pace.
    std::chrono::steady_clock::time_point paced_until;
  };

  std::mutex mutex_;
  std::map<std::string, Use> by_tenant_;
};

}  // namespace nowline::server
