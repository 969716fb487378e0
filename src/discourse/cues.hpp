#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "discourse/flags.hpp"

// The classes of words that tell how a time is used. The words are in data/language.
namespace nowline::discourse {

// clang-format off
#define NOWLINE_CUES(CUE) \
  CUE(plain)       /* Known, and of no class below */ \
  CUE(joins) CUE(embeds) CUE(subject) /* Each may begin a clause */ \
  CUE(personal)    /* The speaker and what is theirs */ \
  CUE(determiner) CUE(indefinite) CUE(attributive) CUE(of) \
  CUE(singles)     /* Picks one thing out */ \
  CUE(points) CUE(above) /* To a text that follows, or that came before */ \
  CUE(refers)      /* To an earlier time */ \
  CUE(toward) CUE(source) CUE(locating) CUE(about) /* Prepositions */ \
  CUE(accepts) CUE(denies) CUE(instead) \
  CUE(present) CUE(copula) CUE(perfect) CUE(wish) CUE(will) CUE(past) \
  CUE(participle)  /* Past only where it is the clause's own verb */ \
  CUE(inflected) CUE(third_person) CUE(numeral) \
  CUE(plans)       /* Puts something in a calendar */ \
  CUE(alerts) CUE(starts) \
  CUE(happens)     /* Takes place at a time, and so looks ahead unless it is in the past tense */ \
  CUE(onward)      /* The far end of a journey or a stay */ \
  CUE(moves) CUE(later) CUE(sooner) CUE(unclear) CUE(extends) \
  CUE(obtains)     /* Gets a place at something that may be still to come */ \
  CUE(imminent) CUE(intends) CUE(former) CUE(pronoun) \
  CUE(said) \
  CUE(task)        /* Asks for work on a text's meaning */ \
  CUE(wording)     /* Asks for work on its words */ \
  CUE(compose) CUE(persona) CUE(supposes) CUE(supposes_if) \
  CUE(record)      /* Exists only for times that have come */ \
  CUE(agenda)      /* Is kept in a calendar */ \
  CUE(document) CUE(program) CUE(fiction) CUE(title) CUE(birth) CUE(death) \
  CUE(header) CUE(dates) CUE(closing) /* Of a mail */ \
  CUE(asker)       /* Labels the user's own words in a template */ \
  CUE(asks_which) CUE(when) \
  CUE(asks_when) CUE(asks_amount) CUE(asks_age) CUE(asks_time) CUE(asks_now) CUE(asks_rule) \
  CUE(counts) CUE(in_hours) CUE(in_workdays) CUE(in_weeks) CUE(in_months) \
  CUE(until) CUE(since) CUE(between) /* What a count runs to or from */ \
  CUE(clock) CUE(place) CUE(here) CUE(against) CUE(except) \
  CUE(requests)    /* Asks to be told or shown */ \
  CUE(free)        /* Leaves the time to the listener */ \
  CUE(newest) CUE(any_year) \
  CUE(ranks_last) CUE(ranks_first) /* Picks one of a series */ \
  CUE(as_of)       /* Puts a question at the time beside it */ \
  CUE(state)       /* How things stood, and not what happened */ \
  CUE(news)        /* Whatever happened */ \
  CUE(habit) CUE(person) \
  CUE(future)      /* Says outright that something is still to come */ \
  CUE(apart)       /* Sets a time apart from the one under discussion */ \
  CUE(nothing) CUE(corrects) CUE(example) CUE(already) \
  CUE(roughly) CUE(old) CUE(nights) CUE(calendar) CUE(current) CUE(gone) CUE(fiscal) CUE(yours) CUE(away) \
  CUE(alternative) /* "Or" */ \
  CUE(vacant)      /* Of a time that nothing takes up */ \
  CUE(soonest) CUE(repeats) CUE(hours) /* Those in which business is done */ \
  CUE(obliges) CUE(inside) CUE(outside) /* Of a time limit */ \
  CUE(limit)       /* Makes the time after it a last one */ \
  CUE(universal)

#define NOWLINE_ENUMERATOR(name) name,
enum class Cue : std::uint8_t { NOWLINE_CUES(NOWLINE_ENUMERATOR) };
#undef NOWLINE_ENUMERATOR
// clang-format on

using Cues = Flags<Cue>;
static_assert(static_cast<unsigned>(Cue::universal) < 128);

/// The classes that say a clause has its verb.
constexpr Cues verbs{Cue::present, Cue::wish,    Cue::will, Cue::past,
                     Cue::plans,   Cue::happens, Cue::moves};

struct Spelling {
  /// Where it ends.
  std::size_t end = 0;
  Cues cues;
  /// Of a place.
  std::string_view zone;
};

/// The longest known phrase that begins at this byte. Failing that, the word or character there.
Spelling spelling_at(std::string_view text, std::size_t position);

/// A short text's words, without its marks.
struct Gist {
  std::vector<Cues> words;
  Cues cues;
  bool has_unknown = false;
};
Gist gist_of(std::string_view text);

}  // namespace nowline::discourse
