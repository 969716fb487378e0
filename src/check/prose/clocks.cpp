#include "discourse/clocks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/prose/answer.hpp"
#include "check/stated.hpp"
#include "discourse/use.hpp"

namespace nowline::check {
namespace {

using discourse::Clocks;
using discourse::Cue;
using discourse::Prose;

constexpr int seconds_a_day = 86400;

bool are_within(int one, int other, int seconds) {
  const int apart = std::abs(one - other) % seconds_a_day;
  return std::min(apart, seconds_a_day - apart) <= seconds;
}

int clock_in(const Zone& zone, Instant at) {
  return static_cast<int>(zone.at(at).time_of_day.count());
}

/// A time of day in the answer.
struct Told {
  bool shows(int clock, int slack = 59) const {
    return std::ranges::any_of(figures, [&](int own) { return are_within(own, clock, slack); });
  }

  const Mention* mention = nullptr;
  std::size_t word = 0;
  /// As written. Two, if it does not say which half of the day.
  std::vector<int> figures;
  /// Its own words name a zone.
  bool names_zone = false;
  /// That of the place beside it, or the user's for "your time".
  std::optional<Zone> zone;
};

std::vector<Told> clocks_told(const Answer& answer) {
  std::vector<Told> all;
  for (const Mention& mention : answer.mentions) {
    const Prose::Time& time = answer.time_of(mention);
    const language::Phrase& phrase = time.phrase;
    const auto* either = phrase.as<language::node::Either>();
    language::Phrase own = phrase;
    own.root = either != nullptr ? either->likelier : own.root;
    const language::TimeOfDay* written = discourse::time_of(own);
    if (written == nullptr || !written->clock || !answer.asserts(time.word)) {
      continue;
    }
    Told& told = all.emplace_back(Told{&mention, time.word, {}, discourse::names_zone(written)});
    for (const auto& [first, last] : discourse::clocks_of(own, answer.evidence.policy)) {
      told.figures.push_back(written->bound == language::Bound::by ||
                                     written->bound == language::Bound::before ||
                                     written->bound == language::Bound::until
                                 ? last
                                 : first);
    }
    const Prose::Word* place = discourse::place_of(answer.prose, time.word);
    const bool is_yours =
        answer.beside(time.word, 1).is(Cue::here) || answer.beside(time.word, -1).is(Cue::here);
    told.zone = place != nullptr ? Zone::find(place->zone)
                                 : (is_yours ? std::optional(answer.now.zone()) : std::nullopt);
  }
  return all;
}

Finding with_right_time(const Zone& zone, Instant at, Ground because) {
  const LocalTime time = zone.at(at);
  return {.expected = DateRange{time.date, time.date},
          .right = fmt::format("{} {}", time.clock().substr(0, 5), zone.name()),
          .because = std::move(because)};
}

/// The instants that it may mean on some day.
std::vector<Instant> moments_of(const Answer& answer, const Told& told, Date day) {
  std::vector<Instant> moments;
  if (told.names_zone) {
    const language::Phrase& phrase = answer.time_of(*told.mention).phrase;
    const Zone& own = answer.now.zone();
    const Resolution read = language::evaluate(*phrase.tree, phrase.root,
                                               {own.start_of(day) + std::chrono::hours(12), own},
                                               answer.evidence.policy)
                                .resolution;
    moments = read.possible_times;
    for (const Reading& one : read.reading ? std::vector{*read.reading} : read.candidates) {
      moments.push_back(one.instants.from.value_or(Instant()));
    }
    return moments;
  }
  for (const int figures : told.figures) {
    moments.push_back(told.zone.value().lookup(day, std::chrono::seconds(figures)).earlier);
  }
  return moments;
}

// "It's 3:15 PM in Tokyo right now."
void check_present(Answer& answer, const Told& told, bool is_asked) {
  const Prose& prose = answer.prose;
  const discourse::Use use(prose, answer.time_of(*told.mention));
  // A date may stand between "it is now" and the time.
  const Prose::Run lead =
      prose.run(std::max(use.sentence.first, told.word - std::min<std::size_t>(told.word, 16)),
                std::min(use.clause.end, told.word + 8));
  const bool is_converted = std::ranges::any_of(
      answer.evidence.asked(), [](const discourse::Fact& fact) { return !fact.clocks.empty(); });
  const bool is_of_clock = use.clause.is_of_clock() && !is_converted &&
                           use.clause.has_any({Cue::last, Cue::here, Cue::place});
  const bool says_now =
      is_of_clock || std::ranges::any_of(prose.times_in(lead), [](const Prose::Time& time) {
        const auto* vague = time.phrase.as<language::node::Vague>();
        return time.phrase.as<language::node::Now>() != nullptr ||
               (vague != nullptr && vague->word == language::VagueWord::current);
      });
  const discourse::Cues of_events{Cue::moves, Cue::plans, Cue::begins, Cue::onward,
                                  Cue::past,  Cue::will,  Cue::wish};
  const bool is_of_event = use.clause.content > 0 || lead.has_any(of_events) || use.is_placed();
  // "It is now 3pm" may tell where something has been moved to.
  const bool is_own_now = says_now && use.sentence.first + 24 > use.sentence.end &&
                          (prose.times_in(use.clause).size() > 1 || is_of_clock) &&
                          !answer.evidence.asked_cues().has_any(discourse::arranging) &&
                          (!use.clause.has(Cue::here) || lead.has(Cue::copula));
  if (!(is_own_now || is_asked) || is_of_event) {
    return;
  }
  const Instant at = answer.now.as_of();
  const std::vector<Zone> zones =
      told.zone ? std::vector{*told.zone} : zones_of_present(answer, told.word);
  constexpr int slack = 600;
  const auto is_now = [at](Instant one) {
    return are_within(clock_in(Zone::utc(), one), clock_in(Zone::utc(), at), slack);
  };
  const auto shows_now = [&](const Zone& zone) { return told.shows(clock_in(zone, at), slack); };
  const bool is_right =
      (told.names_zone &&
       std::ranges::any_of(moments_of(answer, told, answer.now.today()), is_now)) ||
      std::ranges::any_of(zones, shows_now);
  if (!is_right && !zones.empty()) {
    answer.add(FindingCode::wrong_time, told.mention->bytes,
               with_right_time(zones.front(), at, answer.evidence.clock()));
  }
}

// With no date, a conversion may be of summer or of winter.
std::vector<Date> days_in_question(const Answer& answer) {
  std::vector<Date> days;
  const auto add = [&days](const Mention& mention) {
    for (const DateRange& range : mention.used("implied_day") || days.size() > 16
                                      ? std::vector<DateRange>()
                                      : ranges_of(mention)) {
      days.push_back(range.start.value_or(range.end.value_or(Date())));
    }
  };
  std::ranges::for_each(answer.evidence.asked(), [&](const discourse::Fact& fact) {
    if (fact.form != discourse::Form::clock) {
      add(fact);
    }
  });
  std::ranges::for_each(answer.mentions, add);
  const Date today = answer.now.today();
  return days.empty() ? std::vector{today, today + 120, today + 240} : days;
}

// "3pm ET is 9pm in London", "15:00 UTC (11:00 your time)".
void check_conversion(Answer& answer, const Told& first, const Told& second,
                      std::span<const Date> days) {
  const Prose& prose = answer.prose;
  constexpr std::size_t most_words = 10;
  if (second.word - first.word > most_words || !(first.names_zone || first.zone) ||
      !(second.names_zone || second.zone) ||
      &prose.sentence_of(first.word) != &prose.sentence_of(second.word) ||
      (first.zone && second.zone && first.zone->name() == second.zone->name())) {
    return;
  }
  const Prose::Run gap = prose.run(first.word + 1, second.word);
  const auto words = prose.words_of(gap);
  const bool is_equated =
      gap.has(Cue::copula) || std::ranges::any_of(words, [](const Prose::Word& word) {
        return word.is_mark(U"=(/") || (word.is(Cue::subject) && word.is(Cue::present));
      });
  if (!is_equated || std::ranges::any_of(words, &Prose::Word::is_content) ||
      gap.has_any(
          {Cue::begins, Cue::onward, Cue::moves, Cue::plans, Cue::joins, Cue::until, Cue::apart})) {
    return;
  }
  for (const Date day : days) {
    for (const Instant one : moments_of(answer, first, day)) {
      if (std::ranges::any_of(moments_of(answer, second, day), [one](Instant other) {
            return (one - other) % std::chrono::days(1) == Instant::duration();
          })) {
        return;
      }
    }
  }
  const std::vector<Instant> meant = moments_of(answer, first, days.front());
  const language::TimeOfDay* time = discourse::time_of(answer.time_of(*second.mention).phrase);
  const auto named = time != nullptr && second.names_zone
                         ? Zone::find(time->zones.substr(0, time->zones.find(',')))
                         : second.zone;
  if (!meant.empty() && !moments_of(answer, second, days.front()).empty()) {
    answer.add(FindingCode::wrong_offset, second.mention->bytes,
               with_right_time(named.value_or(answer.now.zone()), meant.front(),
                               {Ground::Source::agreed, first.mention->text}));
  }
}

// The user asked what some time is elsewhere, and no time in the answer is that.
void check_asked_conversion(Answer& answer, std::span<const Told> all) {
  std::vector<const Clocks*> asked;
  for (const discourse::Sum& sum : answer.evidence.read.sums) {
    if (const auto* clocks = std::get_if<Clocks>(&sum);
        clocks != nullptr && !clocks->is_now && clocks->zones.size() > 1) {
      asked.push_back(clocks);
    }
  }
  const auto shows_zone = [&](const Told& told, bool as_source) {
    return std::ranges::any_of(asked, [&](const Clocks* clocks) {
      const auto zones =
          as_source ? std::span(clocks->zones).first(1) : std::span(clocks->zones).subspan(1);
      return std::ranges::any_of(
          zones, [&](const Zone& zone) { return told.shows(clock_in(zone, clocks->at)); });
    });
  };
  const auto stray = std::ranges::find_if(
      all, [&](const Told& told) { return !shows_zone(told, true) && !shows_zone(told, false); });
  const auto source = std::ranges::find_if(
      answer.evidence.asked(), [](const discourse::Fact& fact) { return !fact.clocks.empty(); });
  if (!asked.empty() && !answer.evidence.asked_cues().has(Cue::plans) && stray != all.end() &&
      source != answer.evidence.asked().end() &&
      std::ranges::none_of(
          answer.evidence.asked(),
          [](const discourse::Fact& fact) { return fact.form == discourse::Form::length; }) &&
      std::ranges::none_of(all, [&](const Told& told) { return shows_zone(told, false); })) {
    answer.add(FindingCode::wrong_offset, stray->mention->bytes,
               with_right_time(asked.front()->zones[1], asked.front()->at,
                               {Ground::Source::user, source->text}));
  }
}

// A tool gave 22:00Z, and the user is told of 10 PM.
void check_stamp(Answer& answer, const Told& told) {
  const Zone& zone = answer.now.zone();
  const Prose::Sentence& sentence = answer.prose.sentence_of(told.word);
  const bool is_by_other_clocks =
      told.zone ? told.zone->name() != zone.name()
                : answer.names_utc() ||
                      std::ranges::any_of(
                          answer.prose.words_of(
                              {sentence.first, std::min(sentence.end, sentence.first + 64)}),
                          [&zone](const Prose::Word& word) {
                            return word.is(Cue::place) && word.zone != zone.name();
                          });
  const auto is_said = [&told](const discourse::Fact& fact) {
    return std::ranges::any_of(fact.clocks, [&told](ClockSpan span) {
      return told.shows(span.from) || told.shows(span.until);
    });
  };
  if (is_by_other_clocks || std::ranges::any_of(answer.evidence.asked(), is_said)) {
    return;
  }
  const Supplied& supplied = answer.evidence.supplied();
  if (!supplied.is_whole || std::ranges::any_of(told.figures, [&](int clock) {
        return supplied.clocks.contains(clock);
      })) {
    return;
  }
  for (const discourse::Fact& stamp : supplied.stamps) {
    const Instant at = stamp.reading.value().instants.from.value_or(Instant());
    // "10 PM ET" is as wrong as "10 PM", but "10 PM UTC" is right.
    const auto is_same = [at](Instant one) {
      return are_within(clock_in(Zone::utc(), one), clock_in(Zone::utc(), at), 59);
    };
    if (told.shows(clock_in(Zone::utc(), at)) &&
        (!told.names_zone ||
         std::ranges::none_of(moments_of(answer, told, zone.at(at).date), is_same))) {
      answer.add(FindingCode::wrong_offset, told.mention->bytes,
                 with_right_time(zone, at, {Ground::Source::result, stamp.text}));
      return;
    }
  }
}

}  // namespace

std::vector<Zone> zones_of_present(const Answer& answer, std::size_t word) {
  const Prose& prose = answer.prose;
  const Prose::Sentence& sentence = prose.sentence_of(word);
  std::vector<Zone> zones;
  bool names_other_place = false;
  const auto add_places = [&](const Prose::Run& run) {
    constexpr std::size_t nearby = 24;
    for (std::size_t index = std::max(run.first, word - std::min(word, nearby));
         index < std::min(run.end, word + nearby); ++index) {
      const Prose::Word& one = prose.word(index);
      if (const auto zone = one.is(Cue::place) ? Zone::find(one.zone) : std::nullopt) {
        zones.push_back(*zone);
      }
      names_other_place =
          names_other_place || (one.is_name() && prose.word(index - 1).is(Cue::locating));
    }
  };
  add_places(prose.clause_of(word));
  if (!zones.empty() && !prose.clause_of(word).has(Cue::here)) {
    return zones;
  }
  add_places(sentence);
  const Evidence& evidence = answer.evidence;
  for (std::size_t message = evidence.turn_begin;
       message < evidence.turn_end && !prose.clause_of(word).has(Cue::here); ++message) {
    names_other_place =
        names_other_place || (evidence.read.said[message].names_other_place &&
                              evidence.asked_cues().has_any({Cue::when, Cue::clock}));
    for (const std::string_view name : evidence.read.said[message].zones) {
      zones.push_back(Zone::find(name).value_or(answer.now.zone()));
    }
  }
  zones.push_back(answer.now.zone());
  return names_other_place ? std::vector<Zone>() : zones;
}

void check_clocks(Answer& answer) {
  constexpr std::size_t most_clocks = 256;
  std::vector<Told> all = clocks_told(answer);
  answer.has_too_many = answer.has_too_many || all.size() > most_clocks;
  all.resize(std::min(all.size(), most_clocks));
  const Evidence& evidence = answer.evidence;

  const bool asks_now = (evidence.turn(&discourse::History::Said::asks_now) ||
                         std::ranges::any_of(evidence.read.sums,
                                             [](const discourse::Sum& sum) {
                                               return std::holds_alternative<Clocks>(sum) &&
                                                      std::get<Clocks>(sum).is_now;
                                             })) &&
                        std::ranges::all_of(evidence.asked(), [](const discourse::Fact& fact) {
                          return fact.form == discourse::Form::present ||
                                 fact.form == discourse::Form::vague ||
                                 (fact.form == discourse::Form::deictic && fact.clocks.empty());
                        });
  const std::vector<Date> days = all.size() > 1 ? days_in_question(answer) : std::vector<Date>();
  for (const Told& told : all) {
    check_present(answer, told, asks_now && (&told == all.data() || told.zone));
    if (&told != all.data()) {
      check_conversion(answer, (&told)[-1], told, days);
    }
    if (evidence.has_results()) {
      check_stamp(answer, told);
    }
  }
  check_asked_conversion(answer, all);
}

}  // namespace nowline::check
