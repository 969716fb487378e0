#include "server/quotas.hpp"

#include <fmt/format.h>

#include "server/session.hpp"

namespace nowline::server {
namespace {

[[noreturn]] void refuse_for(std::chrono::steady_clock::duration wait, int limit,
                             std::string_view of) {
  Refusal refusal(429, "rate_limited",
                  fmt::format("This tenant is at its limit of {} requests {}.", limit, of));
  refusal.headers =
      fmt::format("Retry-After: {}\r\n", std::chrono::ceil<std::chrono::seconds>(wait).count());
  throw Refusal(refusal);
}

}  // namespace

Quotas::Place Quotas::take(const Settings& tenant) {
  using namespace std::chrono_literals;
  if (tenant.requests_at_once == 0 && tenant.requests_per_minute == 0) {
    return nullptr;
  }
  std::unique_lock lock(mutex_);
  Use& use = by_tenant_[tenant.tenant];
  if (tenant.requests_at_once > 0 && use.under_way >= tenant.requests_at_once) {
    refuse_for(1s, tenant.requests_at_once, "at once");
  }
  if (tenant.requests_per_minute > 0) {
    const auto now = std::chrono::steady_clock::now();
    const auto until = std::max(use.paced_until, now) +
                       std::chrono::nanoseconds(1min) / tenant.requests_per_minute;
    if (until > now + 1min) {
      refuse_for(until - now - 1min, tenant.requests_per_minute, "a minute");
    }
    use.paced_until = until;
  }
  ++use.under_way;
  lock.unlock();
  return {&use, [this](Use* own) {
            const std::lock_guard again(mutex_);
            --own->under_way;
          }};
}

}  // namespace nowline::server
