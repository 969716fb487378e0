#include "time/every_zone.hpp"

#include <vector>

namespace nowline {

std::span<const Zone> every_other_zone() {
  using namespace std::chrono_literals;
  static const std::vector<Zone> zones = [] {
    std::vector<Zone> all = {Zone::fixed(-12h), Zone::fixed(14h)};
    for (auto offset = -11h; offset < 14h; ++offset) {
      if (offset != 0h) {
        all.push_back(Zone::fixed(offset));
      }
    }
    for (const int hours : {-10, -4, -3, 3, 4, 5, 6, 9, 10}) {
      all.push_back(Zone::fixed(hours * 1h + 30min));
    }
    for (const int hours : {5, 8, 12, 13}) {
      all.push_back(Zone::fixed(hours * 1h + 45min));
    }
    return all;
  }();
  return zones;
}

}  // namespace nowline
