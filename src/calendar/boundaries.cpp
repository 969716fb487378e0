#include "calendar/boundaries.hpp"

#include <algorithm>

namespace nowline::calendar {
namespace {

using namespace std::chrono_literals;

// No zone has changed its clocks twice in one day, and each change falls on a minute.
std::vector<Instant> clock_changes(const Zone& zone, Instant from, Instant until) {
  std::vector<Instant> changes;
  for (Instant day = from; day < until; day += 24h) {
    Instant change = day;
    while (zone.at(day + 24h).utc_offset != zone.at(day).utc_offset &&
           zone.at(change).utc_offset == zone.at(day).utc_offset) {
      change += 1min;
    }
    if (change != day) {
      changes.push_back(change);
    }
  }
  return changes;
}

}  // namespace

std::vector<Boundary> boundaries(const Zone& zone, int year) {
  std::vector<Boundary> all;
  const auto around = [&all](const std::string& name, Instant turn) {
    all.push_back({"before_" + name, turn - 2min});
    all.push_back({"after_" + name, turn + 2min});
  };

  const Date monday = (Date::first_of(year, 1) + 10).on_or_after(Weekday::monday);
  around("week_end", zone.start_of(monday));
  around("month_end", zone.start_of(Date::first_of(year, 2)));
  around("february_end", zone.start_of(Date::first_of(year, 3)));
  around("quarter_end", zone.start_of(Date::first_of(year, 7)));
  around("year_end", zone.start_of(Date::first_of(year + 1, 1)));
  // Where the server's date turns and the user's does not.
  if (const Instant utc_midnight = (monday + 2).days(); zone.at(utc_midnight).utc_offset != 0s) {
    around("utc_midnight", utc_midnight);
  }

  int leap_year = year;
  while (!Date::find(leap_year, 2, 29)) {
    ++leap_year;
  }
  around("leap_day_start", zone.start_of(Date::first_of(leap_year, 3) - 1));

  for (const Instant change : clock_changes(zone, zone.start_of(Date::first_of(year, 1)),
                                            zone.start_of(Date::first_of(year + 1, 1)))) {
    around(zone.at(change).utc_offset > zone.at(change - 1min).utc_offset ? "clocks_forward"
                                                                          : "clocks_back",
           change);
  }
  std::ranges::stable_sort(all, {}, &Boundary::at);
  return all;
}

}  // namespace nowline::calendar
