#pragma once

#include "conversation/keys.hpp"

namespace nowline::conversation {

struct Recalled {
  /// For each turn of the request, its entry if the ledger knows it.
  std::vector<std::shared_ptr<const Entry>> entries;
  /// The newest entry before the newest turn.
  std::shared_ptr<const Entry> latest;
  /// When the turn before the newest was written, if that is sure.
  std::optional<Instant> previous_turn;
  std::optional<Setup> setup;
  /// Those whose parent has only now been found.
  std::vector<Entry> relinked;

  /// The ledger could not be read.
  bool blind = false;
  /// Some answered turn has no entry, and may yet get one.
  bool has_gaps = false;
  /// Some turn goes without the note that it may have had, or without its passages.
  bool withholds = false;
};

/// Gives each turn its own entry among those found. Where two conversations could be meant and
/// their notes differ in more than the time of day, it gives none. With `is_named`, the scope is
/// that of one conversation or one person.
Recalled recall(const Conversation& conversation, const TurnKeys& keys, Found found, bool is_named);

/// Equal for two entries whose notes, and all before them, differ only in the time of day.
std::string gist_of(const Entry& entry);

}  // namespace nowline::conversation
