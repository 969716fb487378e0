#pragma once

#include "check/binding.hpp"

// What a conversation asks of a call. Each type says which times it allows, so language plays no
// part from here on.
namespace nowline::check {

using discourse::End;

/// Where a day or a time of day came from, and how far it holds.
struct Term {
  enum class Force {
    /// A later turn has taken it back.
    replaced,
    /// It came up, so a call may use it.
    allows,
    /// It is asked for in a request that the call may serve too.
    rival,
    /// The request is for it, by an earlier turn or by an offer that was taken.
    carried,
    /// The user has just asked for it, so no other time that came up will do.
    direct,
  };

  bool binds() const { return force >= Force::carried; }
  Ground ground() const;

  const discourse::Fact* fact = nullptr;
  Force force = Force::allows;
  End end = End::neither;
  /// Equal for the times that one message of the assistant's offers, of which any will do.
  std::size_t group = 0;
  bool is_users = true;
  /// It is of a request that is surely for another call.
  bool is_foreign = false;
};

/// Equals, is one of, or lies within.
struct OnDay : Term {
  bool is_one_day() const { return allowed.front().is_one_day(); }

  /// The readings that remain open.
  std::vector<DateRange> allowed;
};

struct AtClock : Term {
  /// "From 2 to 3", but not "the afternoon".
  bool is_stretch() const { return allowed.front().is_closed() && !fact->used("day_part"); }

  std::vector<ClockSpan> allowed;
};

struct Lasts {
  std::chrono::milliseconds length{};
  Ground because;
};

struct Constraints {
  /// `call` is null for an answer.
  Constraints(const Evidence& evidence, const Arguments* call);

  bool wants(discourse::Intent intent) const { return binding.intents.has(intent); }
  bool wants_any(discourse::Intents intents) const { return binding.intents.has_any(intents); }

  Binding binding;
  std::vector<OnDay> days;
  std::vector<AtClock> clocks;
  /// The one length that the request gives, if it does.
  std::optional<Lasts> length;
  std::optional<int> nights;
  std::vector<const discourse::Fact*> repeats;
  /// Those of the places that have come up.
  std::vector<Zone> zones;
  bool names_other_place = false;
};

}  // namespace nowline::check
