#include "discourse/prose.hpp"

#include <algorithm>

#include "language/foreign.hpp"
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

Prose::Prose(std::string_view text, const Policy& policy) : text_(text), parsed_(text) {
  read_words();
  hide_from_grammar(policy);
  add_times(policy);
  divide();
}

const Prose::Word& Prose::word(std::size_t index) const {
  static const Word edge;
  return index < words.size() ? words[index] : edge;
}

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

void Prose::read_words() {
  using Class = language::Character::Class;
  bool joined = false;
  for (std::size_t position = 0; position < text_.size();) {
    const language::Character first = language::character_at(text_, position);
    if (first.type == Class::space || first.type == Class::invisible) {
      joined = joined && first.type == Class::invisible;
      position += first.size;
      continue;
    }
    const Spelling spelling = spelling_at(text_, position);
    const WordKind kind = kind_of(first.type);
    const bool is_mark = kind == WordKind::mark && spelling.end == position + first.size;
    words.push_back({.bytes = {position, spelling.end},
                     .cues = spelling.cues,
                     .zone = spelling.zone,
                     .mark = is_mark ? first.folded : 0,
                     .kind = kind,
                     .capital = first.capital,
                     .joined = joined});
    joined = kind != WordKind::newline;
    position = spelling.end;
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
             language::phrases_in(near, policy), [&](const language::Phrase& phrase) {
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
    if (own.is(Cue::toward) && own.bytes.end - own.bytes.begin == 3 &&
        word(index + 1).kind == WordKind::number &&
        (word(index - 1).is_any({Cue::alerts, Cue::pronoun, Cue::numeral}) ||
         word(index - 1).kind == WordKind::number) &&
        is_in_time(word(index + 2), policy, true)) {
      parsed_.replace(own.bytes.begin, 3, "at ");
    }
    // The 晚 of 昨晚 delays nothing.
    const bool moves = own.is(Cue::moves) && !word(index - 1).is(Cue::determiner) &&
                       (own.kind != WordKind::han || !is_in_time(own, policy, false));
    if (!moves && !own.is(Cue::counts)) {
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
  std::vector<language::Phrase> phrases = language::phrases_in(parsed_, policy);
  std::size_t kept = 0;
  std::size_t next = 0;
  std::vector<Word> merged;
  merged.reserve(words.size() + phrases.size());
  for (language::Phrase& phrase : phrases) {
    const Span bytes = phrase.bytes;
    if (bytes.begin < kept || (phrase.is_doubted && !may_be_believed(phrase)) ||
        language::is_in_foreign_sentence(text_, bytes)) {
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
      words[--next] = {.bytes = {bytes.end, last.bytes.end}, .kind = WordKind::han, .joined = true};
    } else if (last.is(Cue::soonest) && last.bytes.end > bytes.end) {
      words[--next].bytes.begin = bytes.end;  // "The first | time".
    }
    kept = bytes.end;
  }
  merged.insert(merged.end(), words.begin() + static_cast<std::ptrdiff_t>(next), words.end());
  words = std::move(merged);
}

bool Prose::ends_sentence(std::size_t index) const {
  const Word& own = words[index];
  if (own.mark != '.') {
    return own.kind == WordKind::newline || own.is_mark(U"!?。");
  }
  const Word& before = word(index - 1);
  const bool is_title =
      before.capital && before.is_unknown() && before.bytes.end - before.bytes.begin <= 2;
  return !is_title && (!word(index + 1).joined || word(index + 1).kind == WordKind::mark);
}

bool Prose::begins_clause(std::size_t index, const Cues& so_far) const {
  const Word& own = words[index];
  const Word& before = word(index - 1);
  if (before.is_mark(U";:") ||
      (before.mark == ',' && (own.kind != WordKind::number || !own.joined)) ||
      (before.mark == '-' && !before.joined) || own.is(Cue::joins)) {
    return true;
  }
  // "If it is late book a taxi" lacks its comma.
  if (so_far.has(Cue::supposes_if) && so_far.has_any(verbs) && own.kind == WordKind::letters &&
      own.is_any({Cue::plans, Cue::wish, Cue::happens, Cue::moves, Cue::requests}) &&
      !own.is_any({Cue::inflected, Cue::participle}) &&
      (word(index + 1).is(Cue::determiner) ||
       (own.is(Cue::plans) && word(index + 1).kind == WordKind::time)) &&
      (before.kind != WordKind::letters || before.is_unknown() ||
       before.is_any({Cue::agenda, Cue::record}))) {
    return true;
  }
  // Not the "I" of "can I".
  const bool is_inverted =
      own.is(Cue::subject) &&
      before.is_any({Cue::present, Cue::wish, Cue::will, Cue::past, Cue::asks_when}) &&
      !before.is_any({Cue::plans, Cue::said});
  // Nor the "that" of "book that for Friday".
  const bool is_pronoun =
      own.is(Cue::embeds) && !own.is(Cue::present) &&
      (word(index + 1).is_any({Cue::toward, Cue::source, Cue::locating, Cue::later, Cue::sooner,
                               Cue::unclear, Cue::instead, Cue::agenda}) ||
       word(index + 1).kind == WordKind::time);
  return own.is_any({Cue::embeds, Cue::subject}) && so_far.has_any(verbs) && !is_inverted &&
         !is_pronoun;
}

// Many English words are verbs in one place, and nouns or adjectives in another.
void Prose::settle_class(std::size_t index, const Cues& so_far) {
  Word& own = words[index];
  const Word& before = word(index - 1);
  // The 会 of 周五的会 is a meeting.
  if (own.kind == WordKind::han && own.is(Cue::will) &&
      before.is_any({Cue::attributive, Cue::determiner, Cue::indefinite}) &&
      !before.is(Cue::points)) {
    own.cues.add({Cue::agenda});
    own.cues.remove(text::length(text_of(own.bytes)) == 1 ? Cues{Cue::will} : Cues());
  }
  if (own.kind != WordKind::letters) {
    return;
  }
  const bool after_adjective = before.is_unknown() && word(index - 2).is(Cue::determiner) &&
                               !own.is_any({Cue::inflected, Cue::participle, Cue::past}) &&
                               !text_of(before.bytes).ends_with('s');
  // "Which plans sold best?"
  const bool is_asked_of = before.is(Cue::asks_which) && own.is(Cue::third_person) &&
                           word(index + 1).is_any({Cue::participle, Cue::past, Cue::present});
  const bool modifies =
      before.is_any({Cue::determiner, Cue::attributive}) || after_adjective || is_asked_of;
  // The "no" of "no I want Friday" denies nothing that follows.
  if (own.is(Cue::denies) && so_far.empty() && !own.is(Cue::joins) &&
      word(index + 1).is_any({Cue::subject, Cue::plans, Cue::wish, Cue::instead})) {
    own.cues.remove({Cue::denies});
    own.cues.add({Cue::plain});
  }
  if (own.is(Cue::third_person) && own.is(Cue::plans) &&
      !modifies) {  // "She books it" asks for nothing.
    own.cues.remove({Cue::plans, Cue::alerts});
    own.cues.add({Cue::present});
  }
  if (own.is(Cue::participle)) {
    const bool is_own_verb =
        !so_far.has_any(verbs) && !before.is_any({Cue::toward, Cue::locating, Cue::about});
    const bool is_perfect = so_far.has(Cue::perfect) &&
                            (before.is_any({Cue::perfect, Cue::subject, Cue::plain, Cue::denies}));
    own.cues.add(!modifies && (is_own_verb || is_perfect) ? Cues{Cue::past} : Cues());
  }
  if (modifies && !own.is(Cue::alerts)) {
    own.cues.remove({Cue::plans, Cue::happens, Cue::moves, Cue::wish, Cue::said, Cue::compose});
    own.cues.add(own.cues.empty() ? Cues() : Cues{Cue::plain});
  } else if (index == 0 || before.is_any({Cue::subject, Cue::wish, Cue::will, Cue::toward}) ||
             !before.is_spelled()) {
    own.cues.remove(own.is_any(verbs) && !own.is(Cue::inflected) ? Cues{Cue::document, Cue::agenda}
                                                                 : Cues());
  }
}

void Prose::divide() {
  bool is_open = false;
  std::size_t line = 0;
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (!is_open) {
      sentences.push_back({{index, index}});
    }
    if (!is_open || begins_clause(index, clauses.back().cues)) {
      clauses.push_back({{index, index}, sentences.size() - 1});
    }
    Clause& clause = clauses.back();
    Sentence& sentence = sentences.back();
    settle_class(index, clause.cues);

    Word& own = words[index];
    own.clause = static_cast<std::uint32_t>(clauses.size() - 1);
    clause.cues.add(own.cues);
    (own.kind == WordKind::han ? clause.unknown_han : clause.unknown_words) +=
        own.is_unknown() ? 1 : 0;
    sentence.cues.add(own.cues);
    cues.add(own.cues);
    is_personal =
        is_personal || (own.is(Cue::personal) &&
                        (own.kind == WordKind::han || own.is_any({Cue::subject, Cue::determiner})));
    sentence.is_question =
        sentence.is_question || own.mark == '?' || own.is_any({Cue::asks_when, Cue::asks_amount}) ||
        (own.is(Cue::asks_which) && (index == sentence.first || own.kind == WordKind::han));
    sentence.end = clause.end = index + 1;
    // 多少天了 counts up to now.
    if (own.kind == WordKind::han && own.is(Cue::past) && word(index - 1).is(Cue::counts) &&
        !sentence.has(Cue::until)) {
      sentence.cues.add({Cue::since});
    }
    is_open = !ends_sentence(index);
    if (own.kind == WordKind::newline) {
      lines.push_back(run(line, index));
      line = index + 1;
    }
  }
  lines.push_back(run(line, words.size()));
}

}  // namespace nowline::discourse
