#pragma once

#include <atomic>
#include <chrono>

#include "nowline/instant.hpp"

namespace nowline {

/// Answers "which instant is it" and nothing else. Read it once per request, at the edge, and pass
/// the resulting TimeContext down. Every clock may be used from several threads at once.
class Clock {
 public:
  virtual ~Clock() = default;

  virtual Instant now() const = 0;
};

/// The only code in nowline that reads the wall clock.
class SystemClock final : public Clock {
 public:
  Instant now() const override;
};

/// Always the same instant: for replaying a logged as-of.
class FixedClock final : public Clock {
 public:
  explicit FixedClock(Instant instant) : instant_(instant) {}

  Instant now() const override { return instant_; }

 private:
  Instant instant_;
};

/// Moves only when a test moves it.
///
///   ManualClock clock(parse_instant("2026-03-22T23:58:00+08:00"));
///   clock.advance(std::chrono::minutes(4));  // past midnight
class ManualClock final : public Clock {
 public:
  explicit ManualClock(Instant start) : milliseconds_(start.time_since_epoch().count()) {}

  Instant now() const override { return Instant(Instant::duration(milliseconds_.load())); }

  void advance(std::chrono::milliseconds step) { milliseconds_ += step.count(); }
  void set(Instant instant) { milliseconds_ = instant.time_since_epoch().count(); }

 private:
  std::atomic<Instant::rep> milliseconds_;
};

}  // namespace nowline
