#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "discourse/prose.hpp"
#include "timeline/records.hpp"

namespace nowline::timeline {

/// The days and hours in which an application's instructions let things be booked.
class Hours {
 public:
  struct Rule {
    /// From 1 for Monday. None stands for all.
    std::bitset<8> weekdays;
    /// In seconds from midnight. None stands for the whole day.
    std::vector<std::pair<int, int>> clocks;
    bool is_closed = false;
    /// Its sentence says that it is a rule. Otherwise it only excuses.
    bool is_stated = false;
    /// Its sentence says "must" or "never", so not even the user's own choice is exempt.
    bool is_strict = false;
    /// It is about when things begin, and not when they end.
    bool is_of_starts = false;
    /// Its times, as they stand.
    std::string words;
    Words topic;
  };

  void read(const discourse::Prose& prose, const TimeContext& context, const Policy& policy);

  /// Null unless the stretch is surely outside them.
  const Rule* broken_by(const Stretch& stretch, const Zone& own) const;

  /// Nothing if they do not give the day's first and last hour.
  std::optional<std::vector<Stretch>> open_on(Date day, const Zone& own) const;

  /// The instructions have other times of day or minutes, which may be breaks or buffers.
  bool has_other_times = false;

 private:
  void read(const discourse::Prose& prose, const discourse::Prose::Sentence& sentence,
            const TimeContext& context, const Policy& policy);
  void add(Rule rule, std::size_t first);
  std::vector<std::pair<int, int>> clocks_on(Weekday weekday) const;

  std::vector<Rule> rules_;
  std::optional<Zone> zone_;
  /// They make exceptions, or go by several zones.
  bool is_unsure_ = false;
  /// They say that things must be over by closing time.
  bool speaks_of_ends_ = false;
};

}  // namespace nowline::timeline
