#include "discourse/history.hpp"

#include <algorithm>
#include <ranges>

namespace nowline::discourse {
namespace {

// More days than this in one message are a list, and none of them is "it".
constexpr std::size_t most_days = 4;

bool is_finer(const Fact& one, const Fact& other) {
  return one.reading.value().grain <= other.reading.value().grain;
}

}  // namespace

bool can_anchor(const Fact& fact) {
  const bool is_present = fact.reading && fact.relative && fact.reading->grain == Grain::second;
  const bool is_birthday = fact.role == Role::standing && fact.frame == Frame::live &&
                           fact.footing.direction == Prefer::future && fact.relative;
  return fact.reading && fact.frame != Frame::inert && !fact.is_aside && !is_present &&
         !fact.used("vague_window") && !fact.used("comparison") &&
         (fact.role == Role::window || fact.role == Role::action || is_birthday);
}

std::span<const History::Said> History::recent(Depth depth) {
  consulted_ = std::max(consulted_, depth);
  return std::span(said_).last(std::min(said_.size(), reach_in_messages));
}

std::vector<std::size_t> History::days_in(const Said& said) const {
  std::vector<std::size_t> days;
  constexpr std::size_t most_facts = 64;
  const std::size_t begin = std::max(begin_of(said), said.end - std::min(said.end, most_facts));
  for (std::size_t index = begin;
       index < said.end && days.size() <= most_days && said.speaker != Speaker::tool; ++index) {
    const Fact& fact = facts_[index];
    if (!can_anchor(fact)) {
      continue;
    }
    const auto same = std::ranges::find_if(days, [&](std::size_t other) {
      return facts_[other].reading.value().range == fact.reading.value().range;
    });
    if (same == days.end()) {
      days.push_back(index);
    } else if (is_finer(fact, facts_[*same])) {
      *same = index;
    }
  }
  return days;
}

History::Earlier History::earlier() {
  const auto all = recent();
  std::vector<std::size_t> offered;
  std::size_t distance = 0;
  std::size_t offered_at = 0;
  for (const Said& said : std::views::reverse(all)) {
    ++distance;
    const std::vector<std::size_t> days = days_in(said);
    if (said.speaker == Speaker::assistant && offered.empty()) {
      offered = days;
      offered_at = distance;
    } else if (said.speaker == Speaker::user && !days.empty()) {
      const Fact& asked = facts_[days.back()];
      const auto echo = std::ranges::find_if(offered, [&](std::size_t other) {
        return facts_[other].reading.value().range == asked.reading.value().range;
      });
      // An answer's other dates do not change what was asked about, but an offer of another day
      // does.
      const bool stands = echo != offered.end() || offered.empty() ||
                          (!asked.reading.value().range.is_one_day() && asked.role == Role::window);
      if (stands && days.size() == 1) {
        return {echo != offered.end() && is_finer(facts_[*echo], asked) ? *echo : days.back(),
                false, offered.empty() ? distance : offered_at};
      }
      offered = stands ? days : offered;
      break;
    }
  }
  if (offered.size() == 1) {
    return {offered.front(), false, offered_at};
  }
  return {.is_unsure = !offered.empty() || is_partial_ || all.size() < said_.size()};
}

std::optional<std::size_t> History::month_in_passing() {
  const auto all = recent();
  const std::size_t begin =
      all.empty() ? 0 : begin_of(all[all.size() - std::min<std::size_t>(all.size(), 2)]);
  std::optional<std::size_t> month;
  for (std::size_t index = begin; !all.empty() && index < all.back().end; ++index) {
    const Fact& fact = facts_[index];
    if (fact.frame != Frame::live || fact.role != Role::topic || !fact.reading ||
        fact.reading->grain != Grain::month) {
      continue;
    }
    if (month && facts_[*month].reading != fact.reading) {
      return std::nullopt;
    }
    month = index;
  }
  return month;
}

Leaning History::leaning() {
  const auto all = recent(Depth::gist);
  for (const Said& said : std::views::reverse(all.last(std::min<std::size_t>(all.size(), 6)))) {
    if (said.leaning && (said.asks || said.speaker == Speaker::user || said.leaning.acts)) {
      // "Which day do you mean?" has no tense of its own.
      const bool is_mere_present =
          said.leaning.strength < Strength::firm && said.speaker == Speaker::assistant &&
          &said != all.data() && (&said)[-1].leaning.direction == Prefer::past &&
          (&said)[-1].leaning.strength == Strength::firm && !said.leaning.acts;
      Leaning found = is_mere_present ? (&said)[-1].leaning : said.leaning;
      found.strength = std::min(found.strength, Strength::fair);
      // "What time?" goes on with the request before it.
      found.acts = found.acts || (said.speaker == Speaker::assistant && &said != all.data() &&
                                  (&said)[-1].leaning.acts);
      return found;
    }
  }
  return {};
}

std::span<const Fact> History::recent_facts() {
  const auto all = recent();
  constexpr std::size_t most_facts = 256;
  const std::size_t end = all.empty() ? 0 : all.back().end;
  const std::size_t begin =
      all.empty() ? 0 : std::max(begin_of(all.front()), end - std::min(end, most_facts));
  return std::span(facts_).subspan(begin, end - begin);
}

bool History::dates(std::string_view word, const DateRange& days) {
  return std::ranges::any_of(recent_facts(), [&](const Fact& fact) {
    return fact.reading && fact.reading->range == days &&
           fact.clause.find(word) != std::string::npos;
  });
}

bool History::is_answering() {
  recent(Depth::gist);
  return question().has_value();
}

bool History::has_asked_time() {
  const auto all = recent();
  const auto last = std::ranges::find(std::views::reverse(all), Speaker::user, &Said::speaker);
  return last != all.rend() && last->asks_time;
}

const Fact* History::birth() {
  const Fact* found = nullptr;
  for (const Fact& fact : recent_facts()) {
    if (fact.role == Role::standing && fact.frame == Frame::live && fact.reading &&
        !fact.relative) {
      if (found != nullptr && found->reading != fact.reading) {
        return nullptr;  // Whose age is asked?
      }
      found = &fact;
    }
  }
  return found;
}

const Fact* History::accept_offer() {
  const auto days = is_answering() ? days_in(recent().back()) : std::vector<std::size_t>();
  if (days.size() != 1) {
    return nullptr;
  }
  facts_[days.front()].is_accepted = true;
  return &facts_[days.front()];
}

}  // namespace nowline::discourse
