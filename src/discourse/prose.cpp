#include "discourse/prose.hpp"

#include <algorithm>

#include "language/foreign.hpp"
#include "language/identify.hpp"
#include "language/lexer/character.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

using WordKind = Prose::Word::Kind;

WordKind kind_of(language::Character::Class type) {
  using enum language::Character::Class;
  switch (type) {
    case letter:
      return WordKind::letters;
    case han:
      return WordKind::han;
    case digit:
      return WordKind::number;
    case newline:
      return WordKind::newline;
    default:
      return WordKind::mark;
  }
}

// No context makes a time of "date" or "current".
bool may_be_believed(const language::Phrase& phrase) {
  namespace node = language::node;
  return phrase.shape().cycle || phrase.as<node::Duration>() != nullptr ||
         phrase.as<node::Refusal>() != nullptr || phrase.as<node::Timed>() != nullptr;
}

}  // namespace

Prose::Prose(std::string_view text, const Policy& policy, const Language* expected)
    : text_(text),
      language_(language::identify(
          text, expected != nullptr ? expected : Language::find(policy.locale.language))),
      parsed_(text) {
  read_words();
  join_counts(policy);
  hide_from_grammar(policy);
  add_times(policy);
  divide();
}

const Prose::Word Prose::edge;

std::span<const Prose::Time> Prose::times_in(const Run& run) const {
  return {std::ranges::lower_bound(times, run.first, {}, &Time::word),
          std::ranges::lower_bound(times, run.end, {}, &Time::word)};
}

Prose::Run Prose::run(std::size_t first, std::size_t end) const {
  Run gathered{first, end};
  for (const Word& one : words_of(gathered)) {
    gathered.cues.add(one.cues);
  }
  return gathered;
}

Prose::Run Prose::around(std::size_t word, std::size_t before, std::size_t after) const {
  const Clause& clause = clause_of(word);
  return run(std::max(clause.first, word - std::min(word, before)),
             std::min(clause.end, word + after + 1));
}

void Prose::read_words() {
  using Class = language::Character::Class;
  bool joined = false;
  words.reserve(std::min<std::size_t>(text_.size() / 4, 1024));
  for (std::size_t position = 0; position < text_.size();) {
    const language::Character first = language::character_at(text_, position);
    if (first.type == Class::space || first.type == Class::invisible) {
      joined = joined && first.type == Class::invisible;
      position += first.size;
      continue;
    }
    const Spelling spelling = spelling_at(text_, position, language_);
    const WordKind kind = kind_of(first.type);
    const bool is_mark = kind == WordKind::mark && spelling.end == position + first.size;
    words.push_back(
        {.bytes = {position, spelling.end},
         .cues = spelling.cues,
         .zone = spelling.zone,
         .mark = is_mark ? first.folded : 0,
         .kind = kind,
         .capital = first.capital,
         .joined = joined,
         .is_number = kind == WordKind::number ||
                      (spelling.cues.empty() &&
                       language::is_number(text_of({position, spelling.end}), language_))});
    joined = kind != WordKind::newline;
    position = spelling.end;
  }
}

// "How many" and a unit are one word. The grammar knows the units of each language.
void Prose::join_counts(const Policy& policy) {
  constexpr std::size_t longest_unit = 4;
  constexpr int most_tries = 16;
  int tries = 0;
  for (std::size_t index = 0; index < words.size() && tries < most_tries; ++index) {
    Word& own = words[index];
    if (!own.is(Cue::amount) || own.is_any({Cue::counts, Cue::age})) {
      continue;
    }
    ++tries;
    for (std::size_t last = std::min(index + longest_unit, words.size() - 1); last > index;
         --last) {
      // "Days until" is a word too.
      const std::string_view all = text_of({own.bytes.end, words[last].bytes.end});
      const std::string two =
          '2' + std::string(words[last].is(Cue::counts) ? all.substr(0, all.rfind(' ')) : all);
      const auto phrase = language::phrase_of(two, policy, &language_);
      if (const auto* length = phrase ? phrase->as<language::node::Duration>() : nullptr) {
        own.cues.add(words[last].is(Cue::counts) ? words[last].cues : Cues{Cue::counts});
        own.unit = length->amount.largest();
        own.bytes.end = words[last].bytes.end;
        const auto next = words.begin() + static_cast<std::ptrdiff_t>(index) + 1;
        words.erase(next, next + static_cast<std::ptrdiff_t>(last - index));
        break;
      }
    }
  }
}

// Whether a day or a time of day holds the word, or with `begins`, starts with it.
bool Prose::is_in_time(const Word& own, const Policy& policy, bool begins) const {
  constexpr std::size_t reach = 24;
  const std::size_t before =
      begins ? 0 : text::suffix(text_.substr(0, own.bytes.begin), reach).size();
  const std::string_view near =
      text::prefix(text_.substr(own.bytes.begin - before), before + reach);
  return own.is_spelled() &&
         std::ranges::any_of(
             language::phrases_in(near, policy, &language_), [&](const language::Phrase& phrase) {
               return phrase.bytes.begin <= before && before < phrase.bytes.end &&
                      (phrase.as<language::node::Timed>() != nullptr ||
                       (begins && phrase.as<language::node::Relative>() != nullptr));
             });
}

// The grammar would read "many days before Easter" as one time, and likewise "from Monday to
// Friday" after "move it".
void Prose::hide_from_grammar(const Policy& policy) {
  const auto hide = [this](const Word& word) {
    const std::size_t size = word.bytes.end - word.bytes.begin;
    parsed_.replace(word.bytes.begin, size, size, ' ')[word.bytes.begin + size / 2] = '|';
  };
  constexpr std::size_t reach = 12;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const Word& own = words[index];
    // An alarm "for 7 tonight" is at 7, though a table is for seven.
    if (language_.reads_english() && own.is(Cue::purpose) &&
        word(index + 1).kind == WordKind::number &&
        (word(index - 1).is_any({Cue::alerts, Cue::pronoun}) || word(index - 1).is_number) &&
        is_in_time(word(index + 2), policy, true)) {
      parsed_.replace(own.bytes.begin, 3, "at ");
    }
    // The 晚 of 昨晚 delays nothing.
    const bool moves = own.is(Cue::moves) && !word(index - 1).is(Cue::determiner) &&
                       (own.kind != WordKind::han || !is_in_time(own, policy, false));
    if ((!moves && !own.is(Cue::counts)) || syntax_of(language_).is_postpositional) {
      continue;
    }
    const Word* source = nullptr;
    for (std::size_t next = index + 1; next < index + reach && !word(next).is_mark(U".?!。") &&
                                       !(moves && word(next).is(Cue::joins)) && next < words.size();
         ++next) {
      const Word& other = words[next];
      if (!moves && other.kind == WordKind::letters && other.is_any({Cue::until, Cue::since})) {
        hide(other);
      } else if (moves && other.is(Cue::toward)) {
        if (source != nullptr) {
          hide(*source);
        }
        hide(other);
        break;
      }
      source = other.is(Cue::source) ? &other : source;
    }
    if (!moves) {
      hide(own);
    }
  }
}

void Prose::add_times(const Policy& policy) {
  std::vector<language::Phrase> phrases = language::phrases_in(parsed_, policy, &language_);
  if (phrases.empty()) {
    return;
  }
  std::size_t kept = 0;
  std::size_t next = 0;
  std::vector<Word> merged;
  merged.reserve(words.size() + phrases.size());
  for (language::Phrase& phrase : phrases) {
    const Span bytes = phrase.bytes;
    if (bytes.begin < kept || (phrase.is_doubted && !may_be_believed(phrase)) ||
        (language_.reads_english() && language::is_in_foreign_sentence(text_, bytes))) {
      continue;
    }
    for (; next < words.size() && words[next].bytes.end <= bytes.begin; ++next) {
      merged.push_back(words[next]);
    }
    const Word first = word(next);
    // "Check in" keeps its class before "in March".
    if (first.bytes.begin < bytes.begin) {
      merged.emplace_back(first).bytes.end = bytes.begin;
    }
    Cues inner;
    for (; next < words.size() && words[next].bytes.begin < bytes.end; ++next) {
      inner.add(words[next].cues);
    }
    times.push_back({std::move(phrase), merged.size(), first.cues, inner});
    merged.push_back({.bytes = bytes,
                      .kind = WordKind::time,
                      .capital = language::character_at(text_, bytes.begin).capital,
                      .joined = first.joined && first.bytes.begin == bytes.begin});
    // The 下 of 周一下, which was taken for the end of 一下.
    if (const Word& last = word(next - 1);
        last.kind == WordKind::han && last.bytes.end > bytes.end) {
      const Spelling rest = spelling_at(text_.substr(0, last.bytes.end), bytes.end, language_);
      words[--next] = {.bytes = {bytes.end, last.bytes.end},
                       .cues = rest.cues,
                       .kind = WordKind::han,
                       .joined = true};
    } else if (last.is(Cue::soonest) && last.bytes.end > bytes.end) {
      words[--next].bytes.begin = bytes.end;  // "The first | time".
    }
    kept = bytes.end;
  }
  merged.insert(merged.end(), words.begin() + static_cast<std::ptrdiff_t>(next), words.end());
  words = std::move(merged);
}

}  // namespace nowline::discourse
