#include "conversation/recall.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include "conversation/first_format.hpp"
#include "prompt/note.hpp"

namespace nowline::conversation {
namespace {

// Turns with the same words could otherwise make the work grow with the square of their number.
constexpr int most_tries = 32;
// A turn with this many bytes is not said twice by chance.
constexpr std::size_t distinctive_size = 128;

std::string_view between(std::string_view key, std::size_t begin, std::size_t end) {
  return key.substr(std::min(begin, key.size()), end - begin);
}

std::string_view turn_of(std::string_view key) {
  return between(key, 0, key_end::turn);
}

std::string_view history_of(std::string_view key) {
  return between(key, key_end::previous, key_end::history);
}

std::string_view without_name(const Entry* entry) {
  const std::string_view key = entry->key;
  return key.size() == first_format::key_bytes ? key : key.substr(0, key.size() - name_bytes);
}

// The later of two has no id yet, or the greater.
auto age_of(const Entry* entry) {
  return std::tuple(entry->id == 0, entry->id,
                    std::string_view(entry->key).substr(without_name(entry).size()));
}

struct Candidate {
  using Line = std::vector<std::pair<std::size_t, const Entry*>>;

  const Entry* entry = nullptr;
  bool same_history = false;
  bool same_previous = false;
  bool same_answer = false;
  /// How many bytes of its key are the turn's.
  std::size_t common = 0;
  bool same_system = false;
  bool same_zone = false;
  /// Whether there may be more like it than were found, and unlike it in their notes.
  bool is_one_of_many = false;
  /// The earlier turns that its ancestors account for, latest first.
  Line earlier;
  /// Whether any of those has the same answer too.
  bool is_confirmed = false;

  bool is_solid() const { return same_history || same_previous; }
  auto rank() const { return std::tuple(same_history, same_previous, same_answer); }
  auto fine_rank() const {
    return std::tuple(same_history ? 0 : earlier.size(), common, same_zone);
  }
};

class Recall {
 public:
  Recall(const Conversation& conversation, const TurnKeys& keys, Found found, bool is_named)
      : turns_(conversation.turns),
        keys_(keys),
        found_(std::make_shared<const Found>(std::move(found))),
        is_named_(is_named),
        known_(turns_.size()) {
    sorted_.reserve(found_->entries.size() + found_->ancestors.size());
    for (const Entry& entry : found_->entries) {
      sorted_.push_back(&entry);
    }
    for (const auto& entry : found_->ancestors) {
      sorted_.push_back(entry.get());
    }
    by_id_ = sorted_;
    std::ranges::sort(by_id_, {}, &Entry::id);
    std::ranges::sort(sorted_, {}, key_of);
    steps_left_ = most_tries * (std::ssize(turns_) + std::ssize(sorted_));
  }

  Recalled run(std::string_view held_as, std::string_view resumes) {
    if (const auto own = resumes.empty() ? std::span<const Entry* const>()
                                         : beginning_with(keys_.resumed(resumes));
        !own.empty()) {
      Candidate first_try{std::ranges::max(own, {}, age_of)};
      align(turns_.size() - 1, first_try);
      choose(turns_.size() - 1, {first_try});
    }
    match_turns();
    for (std::size_t turn = 0; turn < keys_.earlier(); ++turn) {
      take(turn);
    }
    if (const auto held = beginning_with(keys_.held(held_as)); !result_.latest && !held.empty()) {
      result_.latest = {found_, std::ranges::max(held, {}, age_of)};
      result_.previous_turn = result_.latest->as_of;
      set_up_by_ = result_.latest.get();
    }
    set_up_by_ = set_up_by_ != nullptr ? set_up_by_ : doubted_;
    if (const auto setup = found_->setups.find(set_up_by_ != nullptr ? set_up_by_->setup : "");
        setup != found_->setups.end()) {
      const auto first = first_format::setup_in(setup->second);
      result_.setup = first ? *first : json::parse<Setup>(setup->second);
    }
    return std::move(result_);
  }

 private:
  struct Known {
    const Entry* entry = nullptr;
    /// The turn through which it was found.
    std::size_t match = 0;
    bool is_doubted = false;
    bool has_twin = false;
  };

  static std::string_view key_of(const Entry* entry) { return entry->key; }

  std::span<const Entry* const> beginning_with(std::string_view prefix) const {
    const auto [first, end] = std::ranges::equal_range(
        sorted_, prefix, {},
        [prefix](const Entry* entry) { return key_of(entry).substr(0, prefix.size()); });
    return {sorted_.data() + (first - sorted_.begin()), static_cast<std::size_t>(end - first)};
  }

  // As a probe finds them. The ancestors of those may be many more.
  std::vector<const Entry*> nearest_to(std::string_view key) const {
    const auto all = beginning_with(turn_of(key));
    const auto own = beginning_with(key);
    const auto around = [all](const Entry* const* middle) {
      const std::ptrdiff_t at = middle - all.data();
      return std::pair(std::max<std::ptrdiff_t>(at - Probe::few, 0),
                       std::min(at + Probe::few, std::ssize(all)));
    };
    const auto [first, first_end] = around(own.data());
    const auto [last, last_end] = around(own.data() + own.size());
    std::vector<const Entry*> nearest(all.begin() + first, all.begin() + first_end);
    nearest.insert(nearest.end(), all.begin() + std::max(last, first_end), all.begin() + last_end);
    return nearest;
  }

  const Entry* parent_of(const Entry& entry) const {
    if (entry.parent != 0) {
      const auto found = std::ranges::lower_bound(by_id_, entry.parent, {}, &Entry::id);
      return found == by_id_.end() || (*found)->id != entry.parent ? nullptr : *found;
    }
    return entry.parent_key.empty() || beginning_with(entry.parent_key).empty()
               ? nullptr
               : beginning_with(entry.parent_key).front();
  }

  std::array<std::string_view, 4> forms_of(std::size_t turn) const {
    const auto [answered, open, first_answered, first_open] = keys_.of(turn);
    return {answered, first_answered, open, first_open};
  }

  std::vector<Candidate> candidates_for(std::size_t turn) const {
    std::vector<Candidate> candidates;
    for (int form = 0; const std::string_view key : forms_of(turn)) {
      const bool same_answer = form++ < 2 && turns_[turn].answer;
      for (const Entry* entry : key.empty() ? std::vector<const Entry*>() : nearest_to(key)) {
        if (keys_.may_have(turn, entry->key)) {
          candidates.push_back(compare(key, *entry));
          candidates.back().same_answer = same_answer;
        }
      }
    }
    return candidates;
  }

  Candidate compare(std::string_view key, const Entry& entry) const {
    using namespace key_end;
    const bool is_first_format = key.size() == first_format::key_bytes;
    const std::size_t zone_end = is_first_format ? key.size() : zone;
    const auto same = [&](std::size_t begin, std::size_t end) {
      return between(key, begin, end) == between(entry.key, begin, end);
    };
    Candidate candidate{&entry, same(0, history), same(0, previous)};
    candidate.same_system = is_first_format || same(history, system);
    candidate.same_zone = same(zone_end - 4, zone_end);
    // Digests are four bytes long or a multiple of that, and marks two.
    const std::size_t common = std::ranges::mismatch(key, entry.key).in1 - key.begin();
    candidate.common = common - common % (common < zone ? 4 : 2);
    // Among equal keys a probe finds the first and the last, which differ if any do.
    const auto alike = beginning_with(key.substr(0, candidate.common));
    candidate.is_one_of_many =
        std::ssize(alike) >= Probe::few &&
        (candidate.common < zone_end || without_name(alike.front()) != without_name(alike.back()));
    // The first format has no system prompt to differ in.
    candidate.common = is_first_format && candidate.same_history ? zone : candidate.common;
    return candidate;
  }

  // Gives each earlier turn the ancestor with its key, keeping their order. Gives how many
  // ancestors there are.
  std::size_t align(std::size_t turn, Candidate& candidate) {
    std::vector<const Entry*> line;
    for (const Entry* next = parent_of(*candidate.entry);
         next != nullptr && line.size() < sorted_.size(); next = parent_of(*next)) {
      line.push_back(next);
    }

    steps_left_ -= std::ssize(line) + (line.empty() ? 0 : static_cast<std::ptrdiff_t>(turn));
    candidate.earlier.reserve(std::min(turn, line.size()));
    // As long as the client has changed nothing, each is simply the next.
    std::size_t first_free = 0;
    for (; turn > 0 && first_free < line.size() &&
           history_of(line[first_free]->key) == history_of(keys_.of(turn - 1).answered) &&
           turn_of(line[first_free]->key) == turn_of(keys_.of(turn - 1).answered) &&
           keys_.may_have(turn - 1, line[first_free]->key);
         ++first_free) {
      candidate.earlier.emplace_back(--turn, line[first_free]);
      candidate.is_confirmed = true;
    }
    std::set<std::pair<std::string_view, std::size_t>> positions;
    for (std::size_t place = first_free; turn > 0 && place < line.size(); ++place) {
      positions.emplace(turn_of(line[place]->key), place);
      positions.emplace(history_of(line[place]->key), place);
    }

    while (turn-- > 0 && first_free < line.size()) {
      // A message with no answer says too little to pass over others for.
      const std::size_t none = turns_[turn].answer ? line.size() : first_free + 1;
      std::size_t nearest = none;
      for (const std::string_view key : forms_of(turn)) {
        auto found = positions.lower_bound({turn_of(key), first_free});
        for (int tries = 0; tries < most_tries && found != positions.end() &&
                            found->first == turn_of(key) && found->second < nearest;
             ++tries, ++found) {
          nearest = may_be(turn, *line[found->second]) ? found->second : nearest;
        }
      }
      candidate.is_confirmed = candidate.is_confirmed || nearest != none;
      // The same question after the same history is the same turn, whatever became of its answer.
      const std::string_view open = keys_.of(turn).open;
      const auto same = positions.lower_bound({history_of(open), first_free});
      if (nearest == none && candidate.same_answer && same != positions.end() &&
          same->first == history_of(open) &&
          line[same->second]->key.starts_with(open.substr(0, key_end::question))) {
        nearest = same->second;
      }
      if (nearest != none) {
        candidate.earlier.emplace_back(turn, line[nearest]);
        first_free = nearest + 1;
      }
    }
    return line.size();
  }

  // An earlier turn may have the same words, and the better claim.
  bool may_be(std::size_t turn, const Entry& ancestor) {
    for (std::size_t own = by_history_.empty() ? 0 : keys_.earlier(); own < keys_.earlier();
         ++own) {
      by_history_.emplace(history_of(keys_.of(own).open), own);
    }
    const auto own = by_history_.find(history_of(ancestor.key));
    return keys_.may_have(turn, ancestor.key) &&
           (own == by_history_.end() || own->second >= turn ||
            !ancestor.key.starts_with(between(keys_.of(own->second).open, 0, key_end::question)));
  }

  // Newest first: each entry names its parent, so one match usually settles all before it.
  void match_turns() {
    std::optional<std::size_t> newest_solid;
    for (std::size_t turn = keys_.earlier(); turn-- > 0 && !newest_solid;) {
      newest_solid =
          turns_[turn].answer && std::ranges::any_of(candidates_for(turn), &Candidate::is_solid)
              ? std::optional(turn)
              : std::nullopt;
    }

    const Entry* child = nullptr;
    for (std::size_t turn = keys_.earlier(); turn-- > 0;) {
      if (known_[turn].entry == nullptr && !known_[turn].is_doubted && steps_left_ > 0 &&
          (newest_ == nullptr || !newest_->settled)) {
        std::vector<Candidate> candidates = candidates_for(turn);
        steps_left_ -= std::ssize(candidates);
        std::erase_if(candidates, [&](const Candidate& one) {
          return child != nullptr && !may_precede(turn, one, *child);
        });
        std::ranges::sort(candidates, std::greater(), &Candidate::rank);

        std::vector<Candidate> best;
        for (Candidate& candidate : candidates) {
          if (best.empty() || best.front().rank() == candidate.rank()) {
            const std::size_t ancestors = align(turn, candidate);
            if (child != nullptr || is_likely(turn, candidate, ancestors, newest_solid)) {
              best.push_back(std::move(candidate));
            }
          }
        }
        if (child == nullptr && std::erase_if(best, [&](const Candidate& one) {
                                  return may_be_example(turn, one);
                                }) > 0) {
          known_[turn].is_doubted = best.empty();
        }
        choose(turn, best);
      }
      child = known_[turn].entry != nullptr ? known_[turn].entry : child;
      if (newest_ == nullptr) {
        newest_ = child;
        newest_turn_ = turn;
      }
    }
  }

  // Another application's fixed example may be word for word a conversation that we saw. What a
  // provider issued, such as a call's id or a signature, is in no example by chance.
  bool may_be_example(std::size_t turn, const Candidate& candidate) const {
    const auto is_issued = [](const Turn& one) {
      return one.answer && (one.answer->signature || !one.answer->reference.empty() ||
                            (!one.answer->calls.empty() && !one.answer->calls.front().id.empty()));
    };
    return !is_named_ && !candidate.same_system &&
           candidate.entry->details.application != json::Bytes(keys_.application()) &&
           std::ranges::none_of(std::span(turns_).first(turn + 1), is_issued);
  }

  // With other turns before it than it had, the client has dropped or changed some, or else the
  // conversation is another.
  bool is_likely(std::size_t turn, const Candidate& candidate, std::size_t ancestors,
                 std::optional<std::size_t> newest_solid) const {
    const std::optional<Answer>& answer = turns_[turn].answer;
    const std::string& lead = candidate.entry->details.lead;
    if (candidate.is_solid() || !answer ||
        lead != keys_.lead(turn, lead.size() / key_end::question)) {
      return candidate.is_solid();
    }
    if (newest_solid) {
      return std::ranges::any_of(candidate.earlier,
                                 [&](const auto& one) { return one.first == newest_solid; });
    }
    const std::size_t size = turns_[turn].content.raw().size() + answer->text.size();
    // Where turns were dropped, what stands in their place is the same application's summary.
    const bool has_slid = ancestors > turn || candidate.entry->details.blind;
    return candidate.is_confirmed || (has_slid && (turn == 0 || candidate.same_system)) ||
           (candidate.same_answer && size >= distinctive_size);
  }

  // For a gap: the store could not be read then, or did not yet have the entry.
  bool may_precede(std::size_t turn, const Candidate& candidate, const Entry& child) const {
    const bool is_older = candidate.entry->as_of <= child.as_of || newest_->details.blind;
    const bool is_missed = child.details.blind && (candidate.is_solid() || turns_[turn].answer);
    const bool is_sibling = child.parent != 0 && candidate.entry->parent == child.parent;
    return is_older &&
           (candidate.same_history || is_missed || (is_sibling && candidate.is_solid()));
  }

  void choose(std::size_t turn, const std::vector<Candidate>& candidates) {
    if (candidates.empty()) {
      return;
    }
    const Candidate& best = *std::ranges::max_element(candidates, {}, [](const Candidate& one) {
      return std::tuple(one.fine_rank(), age_of(one.entry));
    });
    Known& known = known_[turn];
    known.is_doubted = best.is_one_of_many;
    std::optional<Candidate::Line> agreed;
    for (const Candidate& rival : candidates) {
      // One that was written blind has no ancestors to show.
      const bool is_blind = rival.entry->details.blind;
      if (rival.fine_rank() != best.fine_rank() && (!is_blind || rival.same_history)) {
        continue;
      }
      const std::size_t size = is_blind || best.entry->details.blind ? own_gist_bytes : gist_bytes;
      known.is_doubted = known.is_doubted ||
                         gist_of(*rival.entry).compare(0, size, gist_of(*best.entry), 0, size) != 0;
      known.has_twin = known.has_twin || rival.entry->as_of != best.entry->as_of;
      if (!is_blind && !agreed) {
        agreed = rival.earlier;
      } else if (!is_blind) {
        std::erase_if(*agreed, [&rival](const auto& one) {
          return !std::ranges::binary_search(rival.earlier, one, std::greater());
        });
      }
    }

    if (!known.is_doubted) {
      known.entry = best.entry;
      known.match = turn;
    } else if (newest_ == nullptr && agreed && turns_[turn].answer) {
      // The lookup may have stopped at these, so of earlier turns we have only seen theirs.
      doubted_ = best.entry;
      std::fill_n(known_.begin(), turn, Known{.is_doubted = true});
    }
    for (const auto& [earlier, entry] :
         known.is_doubted ? agreed.value_or(Candidate::Line()) : best.earlier) {
      known_[earlier] = known_[earlier].entry != nullptr ? known_[earlier] : Known{entry, turn};
    }
  }

  // Oldest first.
  void take(std::size_t turn) {
    const Known& known = known_[turn];
    if (known.entry == nullptr) {
      const bool is_settled = newest_ != nullptr && newest_->settled && turn < newest_turn_;
      result_.has_gaps =
          result_.has_gaps || (turns_[turn].answer && !known.is_doubted && !is_settled);
      result_.withholds = result_.withholds || known.is_doubted;
      return;
    }

    result_.entries[turn] = {found_, known.entry};
    if (const auto& quotation = known.entry->details.quotation;
        quotation && known.entry->may_quote != true) {
      Entry bare = *known.entry;
      bare.note.replace(quotation->begin, std::string::npos, prompt::note_end);
      bare.details.quotation.reset();
      result_.entries[turn] = std::make_shared<const Entry>(std::move(bare));
      result_.withholds = true;
    }
    const Entry& entry = *result_.entries[turn];
    // Each match has its own line of ancestors, and those of two have to be joined.
    if (last_ != nullptr && known.match != last_->match && parent_of(entry) != last_->entry) {
      result_.relinked.emplace_back(entry).set_parent(*last_->entry);
    }
    last_ = &known;
    set_up_by_ = set_up_by_ == nullptr || !entry.details.blind ? known.entry : set_up_by_;
    if (turn + 1 < turns_.size()) {
      result_.latest = result_.entries[turn];
      const auto later = std::span(turns_).first(turns_.size() - 1).subspan(turn + 1);
      const bool is_previous =
          known.entry == newest_ && !known.has_twin &&
          std::ranges::none_of(later, [](const Turn& one) { return one.answer.has_value(); });
      result_.previous_turn = is_previous ? std::optional(entry.as_of) : std::nullopt;
    }
  }

  const std::vector<Turn>& turns_;
  const TurnKeys& keys_;
  std::shared_ptr<const Found> found_;
  bool is_named_;
  std::vector<const Entry*> sorted_;
  std::vector<const Entry*> by_id_;
  /// Filled when first needed.
  std::unordered_map<std::string_view, std::size_t> by_history_;

  std::vector<Known> known_;
  std::ptrdiff_t steps_left_ = 0;
  const Entry* newest_ = nullptr;
  const Entry* doubted_ = nullptr;
  const Entry* set_up_by_ = nullptr;
  std::size_t newest_turn_ = 0;
  const Known* last_ = nullptr;
  Recalled result_{.entries = std::vector<std::shared_ptr<const Entry>>(turns_.size()),
                   .blind = !found_->failure.empty()};
};

}  // namespace

std::string gist_of(const Entry& entry) {
  if (entry.key.size() != first_format::key_bytes) {
    return entry.key.substr(entry.key.size() - name_bytes - gist_bytes, gist_bytes);
  }
  const std::string_view lines = between(entry.note, entry.note.find('\n'), entry.note.size());
  return std::string(
      Digest::of({format_instant(entry.as_of).substr(0, 10), lines}).first(gist_bytes));
}

Recalled recall(const Conversation& conversation, const TurnKeys& keys, Found found,
                bool is_named) {
  return Recall(conversation, keys, std::move(found), is_named)
      .run(conversation.held_as, conversation.resumes);
}

}  // namespace nowline::conversation
