#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "timeline/arguments.hpp"
#include "timeline/words.hpp"

namespace nowline::timeline {

struct Stretch {
  bool overlaps(const Stretch& other) const {
    return from < std::max(other.until, other.from + Instant::duration(1)) && other.from < until;
  }

  Instant from;
  Instant until;
};

/// "2027-05-05 09:00–10:00", or one time if it has no length.
std::string spelled(const Stretch& stretch, const Zone& zone);

std::string spelled(const Value& value, const Zone& zone);

/// A thing with a time in a tool's result: an event, an order, a flight, an opening.
struct Record : Fields {
  enum class State { plain, busy, vacant, cancelled };

  /// Nothing for one that is a whole day, or has no start.
  std::optional<Stretch> stretch(const Zone& own) const;
  Words words() const;
  /// It is a clock's reading, and no thing with a time.
  bool tells_now(const TimeContext& context) const;
  /// Whether the call names it by its id.
  bool is_named_in(const Arguments& call) const;

  State state = State::plain;
  /// The names that it is listed under.
  std::string heading;
  std::vector<std::string> ids;
  /// Its times are those of a list within it.
  bool is_container = false;
  /// Its end is the day after its last.
  bool ends_day_after = false;
  /// A later call may have moved or removed it.
  bool is_changed = false;
};

/// What a result holds, with the call that it answers.
struct Contents {
  static Contents of(const Call& call, std::string_view result, const TimeContext& context,
                     const Policy& policy);
  /// About how much memory it takes.
  std::size_t bytes() const;

  /// Empty if that is not known.
  Arguments call;
  std::vector<Record> records;
  /// It says that there is more, or a part of it was not read.
  bool is_cut = false;
  /// It is a list with nothing in it.
  bool is_empty = false;
};

/// A result in its place among the others.
struct Source {
  /// Other requests may share them.
  std::shared_ptr<const Contents> contents;
  /// It came after the user's last turn.
  bool is_of_turn = false;

  const Arguments& call = contents->call;
  std::span<const Record> records = contents->records;
  bool is_cut = contents->is_cut;
  bool is_empty = contents->is_empty;
  /// Its own copy of the records, once a later call has changed any.
  std::vector<Record> changed;
};

/// What the tools have told, oldest first.
class Records {
 public:
  void add(std::shared_ptr<const Contents> contents, bool is_of_turn);

  std::deque<Source> sources;
};

}  // namespace nowline::timeline
