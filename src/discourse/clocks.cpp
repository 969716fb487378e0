#include "discourse/clocks.hpp"

#include <algorithm>

namespace nowline::discourse {
namespace {

constexpr std::size_t most_places = 4;

struct Place {
  Zone zone;
  std::size_t word = 0;
};

// "Paris, Texas" and "London, Ontario" are not the ones that we know.
bool is_qualified(const Prose& prose, std::size_t index) {
  const Prose::Word& after = prose.word(index + 2);
  return (prose.word(index + 1).mark == ',' && after.is_name() &&
          !prose.word(index + 3).is_any({Cue::joins, Cue::place})) ||
         prose.word(index + 1).is_name();
}

std::vector<Place> places_in(const Prose& prose, const Prose::Sentence& sentence) {
  std::vector<Place> places;
  for (std::size_t index = sentence.first; index < sentence.end && places.size() < most_places;
       ++index) {
    const Prose::Word& word = prose.word(index);
    const Prose::Word& before = prose.word(index - 1);
    const bool is_named = word.kind == Prose::Word::Kind::han ||
                          (word.capital && index > sentence.first) ||
                          before.is_any({Cue::locating, Cue::toward, Cue::joins}) ||
                          prose.word(index + 1).is(Cue::clock);
    const auto zone = word.is(Cue::place) && is_named && !is_qualified(prose, index)
                          ? Zone::find(word.zone)
                          : std::nullopt;
    if (zone && (places.empty() || places.back().zone.name() != zone->name())) {
      places.push_back({*zone, index});
    }
  }
  return places;
}

bool has_clause_of_clock(const Prose& prose, const Prose::Sentence& sentence) {
  const auto first = prose.clauses.begin() + prose.word(sentence.first).clause;
  return std::any_of(first, prose.clauses.begin() + prose.word(sentence.end - 1).clause + 1,
                     [](const Prose::Clause& clause) {
                       return clause.is_of_clock() && clause.mood != Mood::statement;
                     });
}

// "3pm in London", 伦敦下午三点.
bool is_beside(const Prose& prose, const Place& place, std::size_t time) {
  const bool is_before = place.word < time && place.word + 3 >= time &&
                         prose.word(place.word).kind == Prose::Word::Kind::han &&
                         prose.word(place.word).clause == prose.word(time).clause;
  // "It leaves London at 9am", but not "I call Tokyo at 9am".
  const bool is_left = place.word + 2 == time && prose.word(time - 1).is(Cue::locating) &&
                       prose.word(place.word - 1).is_any({Cue::begins, Cue::source});
  return is_before || is_left ||
         (place.word == time + 1 && prose.word(place.word).kind != Prose::Word::Kind::han) ||
         (place.word == time + 2 && prose.word(time + 1).is(Cue::locating) &&
          prose.word(time + 1).kind != Prose::Word::Kind::han);
}

}  // namespace

const Prose::Word* place_of(const Prose& prose, std::size_t time) {
  for (const int step : {1, 2, -1, -2, -3}) {
    const std::size_t index = time + static_cast<std::size_t>(step);
    if (prose.word(index).is(Cue::place) && !is_qualified(prose, index) &&
        is_beside(prose, {Zone::utc(), index}, time)) {
      return &prose.word(index);
    }
  }
  return nullptr;
}

std::vector<ClockSpan> clocks_of(const language::Phrase& phrase, const Policy& policy) {
  const language::TimeOfDay* given = time_of(phrase);
  if (given == nullptr ||
      (given->clock && given->clock->form == language::ClockTime::Form::same_as_now)) {
    return {};
  }
  // On any day without a clock change.
  language::TimeOfDay time = *given;
  time.zones = {};
  time.utc_offset.reset();
  language::Tree tree;
  const auto day = tree.add(language::node::Relative{language::Unit::day});
  const Instant midnight = Instant() + std::chrono::days(1);
  const Resolution read =
      language::evaluate(tree, tree.add(language::node::Timed{time, day}),
                         {midnight + std::chrono::hours(12), Zone::utc()}, policy)
          .resolution;
  const auto second = [midnight](Instant at) {
    return static_cast<int>((at - midnight) / std::chrono::seconds(1));
  };

  std::vector<ClockSpan> clocks;
  clocks.reserve(read.possible_times.size());
  for (const Instant at : read.possible_times) {
    clocks.push_back({second(at), second(at)});
  }
  for (const Reading& one :
       read.reading&& clocks.empty() ? std::vector{*read.reading} : read.candidates) {
    const auto [from, until] = one.instants;
    const int first = from ? second(*from) : 0;
    const int last = until ? second(*until) : whole_day;
    if (one.grain < Grain::day) {
      clocks.push_back({time.bound == language::Bound::by ? 0 : first,
                        one.kind == Kind::instant ? first : last});
    }
  }
  return clocks;
}

std::vector<Clocks> clocks_in(const Prose& prose, const Prose::Sentence& sentence,
                              std::span<Found* const> found, History& history,
                              const TimeContext& said) {
  const bool is_bare = std::ranges::none_of(prose.words_of(sentence), &Prose::Word::is_content) &&
                       !sentence.has_any({Cue::begins, Cue::onward, Cue::plans, Cue::moves});
  const bool asks_now = has_clause_of_clock(prose, sentence);
  const bool asks_time =
      asks_now || (sentence.is_question && sentence.has_any({Cue::when, Cue::clock, Cue::here})) ||
      (is_bare && sentence.has_any({Cue::asks, Cue::shows}));
  // "I am calling Auckland. What time is it there?"
  const bool looks_back = !sentence.has(Cue::place) && asks_now && !sentence.has(Cue::here) &&
                          sentence.first > 0 && found.size() <= 1;
  const Prose::Sentence& naming = looks_back ? prose.sentence_of(sentence.first - 1) : sentence;
  const std::vector<Place> places =
      naming.has(Cue::place) ? places_in(prose, naming) : std::vector<Place>();
  if (places.empty()) {
    return {};
  }
  std::vector<Zone> zones;
  std::ranges::transform(places, std::back_inserter(zones), &Place::zone);
  const auto timed = std::ranges::find_if(found, [](const Found* one) {
    return time_of(one->time->phrase) != nullptr && time_of(one->time->phrase)->clock;
  });
  // "In Tokyo in 3 hours".
  if (const auto later = std::ranges::find(found, Form::offset, &Found::form);
      later != found.end()) {
    const auto& reading = (*later)->fact.reading;
    const bool asks = asks_time && reading && reading->kind == Kind::instant;
    (*later)->fact.omission = asks ? Omission::not_needed : (*later)->fact.omission;
    return asks ? std::vector<Clocks>{{reading->instants.from.value_or(Instant()), zones}}
                : std::vector<Clocks>();
  }
  if (timed == found.end()) {
    const bool all_now = std::ranges::all_of(found, [&](const Found* one) {
      return one->fact.reading && one->fact.reading->range == DateRange{said.today(), said.today()};
    });
    const bool is_short = sentence.end - sentence.first <= 2 * places.size() + 4;
    const bool asks = asks_now || (is_bare && is_short && history.has_asked_time());
    return asks && all_now ? std::vector<Clocks>{{said.as_of(), zones, true}}
                           : std::vector<Clocks>();
  }

  Fact& fact = (*timed)->fact;
  // In summer, "3pm PST" is by the zone's clocks or an hour off them. The line says which it takes.
  const bool is_one_zone = fact.candidates.size() == 2 &&
                           std::chrono::abs(fact.candidates[0].instants.from.value_or(Instant()) -
                                            fact.candidates[1].instants.from.value_or(Instant())) ==
                               std::chrono::hours(1);
  const std::optional<Reading> reading = is_one_zone ? fact.candidates.front() : fact.reading;
  if (!reading || reading->kind != Kind::instant || !reading->instants.from ||
      !(asks_time || sentence.is_question || fact.role == Role::action)) {
    return {};
  }
  const Instant stated = *reading->instants.from;
  const auto with_own = [&](std::vector<Zone> others, bool is_first) {
    std::erase_if(others, [&](const Zone& zone) { return zone.name() == said.zone().name(); });
    others.insert(is_first ? others.begin() : others.end(), said.zone());
    return others;
  };
  // "7pm Denver in Hawaii time?"
  const bool asks = asks_time || (is_bare && (places.size() > 1 || sentence.is_question));
  if (const language::TimeOfDay* time = time_of((*timed)->time->phrase); names_zone(time)) {
    const auto own = time->utc_offset ? Zone::fixed(std::chrono::minutes(*time->utc_offset))
                                      : Zone::find(time->zones.substr(0, time->zones.find(',')));
    if (!asks || !own) {
      return {};
    }
    zones.insert(zones.begin(), *own);
    fact.omission = Omission::not_needed;
    return {{stated, sentence.has(Cue::here) ? with_own(zones, false) : zones}};
  }

  const std::size_t word = (*timed)->time->word;
  const auto source = std::ranges::find_if(
      places, [&](const Place& place) { return is_beside(prose, place, word); });
  const bool is_here = prose.word(word + 1).is(Cue::here) || prose.word(word - 1).is(Cue::here);
  const bool says_whose = source != places.end() && prose.word(source->word + 1).is(Cue::clock);
  // "I am in Berlin. What is 3pm my time…" is by other clocks than the request's.
  const bool is_away = sentence.has(Cue::here) && sentence.first > 0 &&
                       prose.sentence_of(sentence.first - 1).has(Cue::place);
  if ((!asks && !says_whose) || is_away) {
    return {};
  }
  const Clocks from_here{stated, with_own(zones, true)};
  if (source == places.end() || is_here) {
    return {from_here};
  }
  const LocalTime wall = said.zone().at(stated);
  const ZoneLookup there = source->zone.lookup(wall.date, wall.time_of_day);
  if (there.kind != ZoneLookup::Kind::unique) {
    return {};
  }
  std::rotate(zones.begin(), zones.begin() + (source - places.begin()), zones.end());
  fact.omission = Omission::not_needed;
  if (zones.size() > 1) {
    return {{there.earlier, zones}};
  }
  // "What is 3pm in London?" is asked both ways.
  const Clocks from_there{there.earlier, with_own(zones, false)};
  const bool is_one_way = says_whose || sentence.has(Cue::here) ||
                          prose.word(source->word).kind == Prose::Word::Kind::han;
  return is_one_way ? std::vector{from_there} : std::vector{from_here, from_there};
}

}  // namespace nowline::discourse
