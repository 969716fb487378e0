#pragma once

#include <utility>

#include "nowline/clock.hpp"
#include "nowline/zone.hpp"

namespace nowline {

/// One "now" as one user sees it. Everything that depends on time takes this as a value, so any
/// result can be replayed from its as-of and zone.
///
///   TimeContext context(SystemClock(), Zone::parse("Asia/Shanghai"));
class TimeContext {
 public:
  TimeContext(Instant as_of, Zone zone)
      : as_of_(as_of), zone_(std::move(zone)), local_(zone_.at(as_of)) {}
  TimeContext(const Clock& clock, Zone zone) : TimeContext(clock.now(), std::move(zone)) {}

  Instant as_of() const { return as_of_; }
  const Zone& zone() const { return zone_; }
  const LocalTime& local() const { return local_; }
  Date today() const { return local_.date; }

 private:
  Instant as_of_;
  Zone zone_;
  LocalTime local_;
};

}  // namespace nowline
