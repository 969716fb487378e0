#include "conversation/ledger.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace nowline::conversation {
namespace {

// A key is the turn, then the turn before it, then all the turns before it, then the zone.
constexpr std::size_t turn_bytes = 16;
constexpr std::size_t previous_bytes = 4;
constexpr std::size_t history_bytes = 8;
constexpr std::size_t zone_bytes = 4;
static_assert(turn_bytes + previous_bytes + history_bytes + zone_bytes == key_bytes);

constexpr int most_candidates = 16;
// How far back to look for a first turn that a client kept while it dropped those after it.
constexpr int longest_omission = 1000;

std::string_view turn_of(std::string_view key) {
  return key.substr(0, turn_bytes);
}

class Recall {
 public:
  Recall(Ledger& ledger, const Conversation& conversation, const TurnKeys& keys,
         std::string_view zone, bool unanswered)
      : ledger_(ledger),
        conversation_(conversation),
        keys_(keys),
        zone_(zone),
        unanswered_(unanswered) {}

  Recalled run() {
    // Newest first: each entry names its parent, so one match settles all the turns before it.
    std::vector<std::pair<std::size_t, std::string>> keys;
    for (std::size_t turn = conversation_.turns.size(); turn-- > 0;) {
      if (conversation_.turns[turn].answer) {
        keys.emplace_back(turn, keys_.key(turn));
        if (unanswered_ && turn + 1 < conversation_.turns.size()) {
          keys.emplace_back(turn, keys_.place(turn).key(nullptr));
        }
      }
    }
    std::vector<std::string_view> turns;
    std::ranges::transform(keys, std::back_inserter(turns),
                           [](const auto& key) { return turn_of(key.second); });

    // Usually the first try is the last. Others' turns with the same words could make tries many.
    std::size_t next = 0;
    for (int tries = 0; tries < most_candidates && next < keys.size(); ++tries) {
      if (auto found = match(keys[next].first, keys[next].second, tries > 0)) {
        return *std::move(found);
      }
      const auto known = ledger_.first_known(std::span(turns).subspan(tries == 0 ? 0 : ++next));
      next = known ? next + *known : keys.size();
    }
    return {.entries = std::vector<std::optional<Entry>>(conversation_.turns.size())};
  }

 private:
  std::optional<Recalled> match(std::size_t turn, std::string_view key, bool loosely) {
    for (const std::size_t size : {key.size(), key.size() - zone_bytes}) {
      if (std::vector<Entry> exact = ledger_.newest(key.substr(0, size), 1); !exact.empty()) {
        return align(turn, std::move(exact.front()));
      }
      if (!loosely) {
        return std::nullopt;
      }
    }
    // The window has slid, or the client has changed something earlier.
    if (turn > 0) {
      if (auto found = best_of(turn, key.substr(0, turn_bytes + previous_bytes), 1)) {
        return found;
      }
    }
    // After another turn than it followed then, only a second known turn shows it to be the same.
    return best_of(turn, turn_of(key), turn == 0 ? 1 : 2);
  }

  // The candidate that accounts for the most turns, then one in this zone, then the newest.
  std::optional<Recalled> best_of(std::size_t turn, std::string_view prefix,
                                  std::ptrdiff_t least_known) {
    std::optional<Recalled> best;
    std::pair<std::ptrdiff_t, bool> best_score;
    for (Entry& candidate : ledger_.newest(prefix, most_candidates)) {
      const bool same_zone = candidate.zone == zone_;
      Recalled recalled = align(turn, std::move(candidate));
      const std::pair score(
          std::ranges::count_if(recalled.entries,
                                [](const auto& entry) { return entry.has_value(); }),
          same_zone);
      if (score.first >= least_known && score > best_score) {
        best = std::move(recalled);
        best_score = score;
      }
    }
    return best;
  }

  // Gives each earlier turn the ancestor with its key, keeping their order.
  Recalled align(std::size_t turn, Entry entry) {
    Recalled recalled{.entries = std::vector<std::optional<Entry>>(conversation_.turns.size()),
                      .latest = entry,
                      .latest_is_previous = turn + 2 >= conversation_.turns.size()};
    EntryId next = entry.parent;
    recalled.entries[turn] = std::move(entry);

    for (const int limit : {static_cast<int>(turn), longest_omission}) {
      if (next == 0 || turn == 0) {
        break;
      }
      std::vector<Entry> ancestors = ledger_.ancestors(next, limit);
      next = static_cast<int>(ancestors.size()) == limit ? ancestors.back().parent : 0;
      std::multimap<std::string, std::size_t, std::less<>> positions;
      for (std::size_t position = 0; position < ancestors.size(); ++position) {
        positions.emplace(turn_of(ancestors[position].key), position);
      }

      std::size_t first_free = 0;
      for (std::size_t earlier = turn; earlier-- > 0;) {
        auto position = take(positions, turn_of(keys_.key(earlier)), first_free);
        position = position || !unanswered_
                       ? position
                       : take(positions, keys_.place(earlier).question.view(), first_free);
        if (position) {
          recalled.entries[earlier] = std::move(ancestors[*position]);
          first_free = *position + 1;
          turn = earlier;
        }
      }
    }
    return recalled;
  }

  static std::optional<std::size_t> take(
      std::multimap<std::string, std::size_t, std::less<>>& positions, std::string_view turn,
      std::size_t first_free) {
    for (auto found = positions.lower_bound(turn);
         found != positions.end() && found->first == turn;) {
      const std::size_t position = found->second;
      found = positions.erase(found);
      if (position >= first_free) {
        return position;
      }
    }
    return std::nullopt;
  }

  Ledger& ledger_;
  const Conversation& conversation_;
  const TurnKeys& keys_;
  std::string_view zone_;
  bool unanswered_;
};

}  // namespace

// Three flags, the date line and the guard, on a line each.
std::string Setup::encode() const {
  return fmt::format("{:d}{:d}{:d}\n{}\n{}", language != &Language::usual(), guard_in_note,
                     moves_clock, date_line, guard);
}

Setup Setup::decode(std::string_view encoded) {
  const std::size_t date = encoded.find('\n') + 1;
  const std::size_t guard = encoded.find('\n', date) + 1;
  return {std::string(encoded.substr(guard)), std::string(encoded.substr(date, guard - 1 - date)),
          Language::all()[encoded.at(0) - '0'], encoded.at(1) == '1', encoded.at(2) == '1'};
}

std::string TurnKeys::Place::key(const Answer* answer) const {
  const Digest turn =
      answer != nullptr ? Digest::of({question.view(), answer->digest().view()}) : question;
  return std::string(turn.view()) + surroundings;
}

TurnKeys::Place TurnKeys::Place::decode(std::string_view key_without_answer) {
  Place place{.surroundings = std::string(key_without_answer.substr(turn_bytes))};
  std::ranges::copy(turn_of(key_without_answer), place.question.bytes.begin());
  return place;
}

TurnKeys::TurnKeys(const Conversation& conversation, const Digest& scope, std::string_view zone)
    : scope_(scope) {
  const Digest zone_digest = Digest::of({zone});
  Digest history;
  std::string previous(previous_bytes, '\0');
  for (const Turn& turn : conversation.turns) {
    Place& place =
        places_.emplace_back(Place{Digest::of({scope.view(), turn.digest.view()}), previous});
    place.surroundings.append(history.view().substr(0, history_bytes))
        .append(zone_digest.view().substr(0, zone_bytes));
    const std::string& key = keys_.emplace_back(place.key(turn.answer ? &*turn.answer : nullptr));
    previous = key.substr(0, previous_bytes);
    history = Digest::of({history.view(), turn_of(key)});
  }
}

std::string TurnKeys::held_key(std::string_view id) const {
  return std::string(Digest::of({scope_.view(), "held", id}).view())
      .append(previous_bytes + history_bytes + zone_bytes, '\0');
}

Recalled recall(Ledger& ledger, const Conversation& conversation, const TurnKeys& keys,
                std::string_view zone, bool unanswered) {
  Recalled recalled = Recall(ledger, conversation, keys, zone, unanswered).run();
  if (!recalled.latest && !conversation.held_as.empty()) {
    for (Entry& entry : ledger.newest(keys.held_key(conversation.held_as), 1)) {
      recalled.latest = std::move(entry);
      recalled.latest_is_previous = true;
    }
  }
  return recalled;
}

}  // namespace nowline::conversation
