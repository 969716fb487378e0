#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "discourse/flags.hpp"
#include "language/language.hpp"

// The classes of words that tell how a time is used. The words are in data/language.
//
// They are a language's grammar, and the few verbs and adverbs that act on a time. No class says
// what a text is about: a word of none is only content. Where grammar leaves two readings, both
// stay.
namespace nowline::discourse {

// clang-format off
#define NOWLINE_CUES(CUE) \
  CUE(plain)       /* Grammar, of no class below */ \
  /* Clauses. */ \
  CUE(joins) CUE(embeds) CUE(condition) CUE(alternative) \
  CUE(asks)        /* A question word. The next four say what it asks for. */ \
  CUE(when) CUE(amount) CUE(manner) \
  CUE(counts)      /* An amount of time. "How many" with a unit needs no listing. */ \
  /* Noun phrases. */ \
  CUE(subject) CUE(pronoun) CUE(determiner) CUE(indefinite) \
  CUE(personal)    /* The speaker, and what is theirs */ \
  CUE(attributive) /* Makes what stands before it describe what follows */ \
  CUE(points)      /* To a text beside the speaker's own */ \
  CUE(refers)      /* To an earlier time */ \
  CUE(apart)       /* To another time than the one under discussion */ \
  /* Prepositions. */ \
  CUE(toward) CUE(purpose) CUE(source) CUE(locating) CUE(about) CUE(until) CUE(since) \
  CUE(against) CUE(except) CUE(roughly) CUE(as_of) \
  /* Yes and no. */ \
  CUE(accepts) CUE(denies) CUE(corrects) CUE(instead) \
  /* Tense and mood. */ \
  CUE(present) CUE(copula) CUE(perfect) CUE(wish) CUE(will) CUE(past) CUE(inflected) \
  CUE(participle)  /* Past only where it is the clause's own verb */ \
  /* Verbs that act on a time. */ \
  CUE(plans) CUE(alerts) CUE(moves) \
  CUE(later) CUE(sooner) /* A word of both is said both ways */ \
  CUE(begins) CUE(onward) /* The two ends of a journey or a stay */ \
  CUE(shows)       /* Asks for something that may be of any time */ \
  CUE(said) \
  /* What introduces a block. */ \
  CUE(text)        /* A text, or work on its meaning */ \
  CUE(wording)     /* Work on its words */ \
  CUE(supposes) CUE(example) CUE(persona) \
  /* Words about time that name none. */ \
  CUE(clock) CUE(place) CUE(here) CUE(age) CUE(birth) CUE(person) CUE(nights) \
  CUE(first) CUE(soonest) CUE(last) CUE(news) CUE(vacant) CUE(repeats) CUE(obliges) \
  CUE(free)        /* Leaves the time to the listener */ \
  CUE(still) CUE(gone) /* Which side of a limit now is on */

#define NOWLINE_ENUMERATOR(name) name,
enum class Cue : std::uint8_t { NOWLINE_CUES(NOWLINE_ENUMERATOR) };
#undef NOWLINE_ENUMERATOR
// clang-format on

using Cues = Flags<Cue>;

constexpr Cues tenses{Cue::present, Cue::wish, Cue::will, Cue::past};
/// The verbs that arrange something.
constexpr Cues arranging{Cue::plans, Cue::moves};
/// The classes that say a clause has its verb.
constexpr Cues verbs{Cue::present, Cue::wish,  Cue::will, Cue::past,
                     Cue::plans,   Cue::moves, Cue::shows};
/// The prepositions that put something at a time.
constexpr Cues placing{Cue::locating, Cue::toward, Cue::source};

/// What a language's word order and verbs do not have in common with English.
struct Syntax {
  /// What describes a noun stands before it, even a whole clause, and a time before its verb.
  bool is_head_final = false;
  /// A verb need not show that it is past.
  bool is_tenseless = false;
  /// What a preposition says in English, a particle says after its noun.
  bool is_postpositional = false;
};

struct Spelling {
  /// Where it ends.
  std::size_t end = 0;
  Cues cues;
  /// Of a place.
  std::string_view zone;
};

/// The longest known phrase that begins at this byte. Failing that, the word or character there.
Spelling spelling_at(std::string_view text, std::size_t position, const Language& language);

Syntax syntax_of(const Language& language);

/// A short text's words, without its marks.
struct Gist {
  std::vector<Cues> words;
  Cues cues;
  bool has_content = false;
};

Gist gist_of(std::string_view text, const Language& language);
Gist gist_of(std::string_view text);

}  // namespace nowline::discourse
