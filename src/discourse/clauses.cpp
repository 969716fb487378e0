#include <algorithm>

#include "discourse/prose.hpp"
#include "text/text.hpp"

// Where a message's sentences and clauses end, and the mood and tense of each clause.
namespace nowline::discourse {
namespace {

using Word = Prose::Word;

constexpr Cues ordering{Cue::plans, Cue::moves, Cue::shows, Cue::wording};

bool is_bare_verb(const Word& word, Cues classes) {
  return word.is_any(classes) && !word.is_any({Cue::inflected, Cue::participle, Cue::past});
}

// 是什么时候开始的: a clause that ends as if it described something tells of what is done.
bool is_cleft(const Prose& prose, const Prose::Clause& clause) {
  std::size_t last = clause.end - 1;
  while (last > clause.first && last + 3 > clause.end &&
         (!prose.word(last).is_spelled() || prose.word(last).is(Cue::plain))) {
    --last;
  }
  const Word& verb = prose.word(last - 1);
  return clause.syntax.is_tenseless && clause.has(Cue::copula) &&
         !clause.has_any({Cue::wish, Cue::plans}) && prose.word(last).is(Cue::attributive) &&
         (verb.is_content() || verb.is(Cue::begins));
}

Tense tense_of(const Prose& prose, const Prose::Clause& clause) {
  if (clause.has(Cue::past) || is_cleft(prose, clause)) {
    return Tense::past;
  }
  if (clause.has(Cue::will)) {
    return Tense::future;
  }
  return clause.has_any({Cue::present, Cue::wish, Cue::subject}) ? Tense::present : Tense::none;
}

// A verb that we do not know shows by its object: "Call my dentist", "Email Carla".
bool opens_with_order(const Prose& prose, const Prose::Clause& clause) {
  const Word& first = prose.word(clause.head);
  const Word& next = prose.word(clause.head + 1);
  const bool has_object =
      next.is_any({Cue::determiner, Cue::personal, Cue::pronoun, Cue::indefinite}) ||
      (next.is_name() && !clause.has_any(tenses));
  return !clause.syntax.is_head_final && first.kind == Word::Kind::letters &&
         (is_bare_verb(first, {Cue::said, Cue::against}) ||
          (first.is_content() && !first.is(Cue::inflected) && has_object));
}

bool is_question(const Prose& prose, const Prose::Clause& clause) {
  const Prose::Sentence& sentence = prose.sentences[clause.sentence];
  const Word& first = prose.word(clause.head);
  const bool is_inverted =
      clause.first == sentence.first && first.is_any(tenses) && !first.is(Cue::subject);
  return clause.has(Cue::asks) ||
         (sentence.is_question && (clause.end == sentence.end || is_inverted));
}

Mood mood_of(const Prose& prose, const Prose::Clause& clause) {
  const Word& first = prose.word(clause.head);
  const bool has_subject =
      first.is(Cue::subject) || (first.is(Cue::determiner) && !clause.syntax.is_head_final);
  const bool has_order = std::ranges::any_of(
      prose.words_of(clause), [](const Word& word) { return is_bare_verb(word, ordering); });
  // "I would like to book" is as much an order as "book".
  if (clause.tense != Tense::past &&
      ((has_order && (!has_subject || clause.has(Cue::wish))) || opens_with_order(prose, clause))) {
    return Mood::order;
  }
  if (is_question(prose, clause)) {
    return Mood::question;
  }
  if (clause.has(Cue::wish) && !clause.has(Cue::denies) && clause.tense != Tense::past) {
    return Mood::wish;
  }
  // "Due this week" has no subject.
  const bool is_bare = clause.tense == Tense::present &&
                       (clause.syntax.is_tenseless ||
                        (first.is(Cue::present) && !first.is_any({Cue::subject, Cue::copula})));
  const bool has_verb = (clause.tense != Tense::none && !is_bare) || clause.has(Cue::copula);
  return has_verb || first.is(Cue::personal) ? Mood::statement : Mood::fragment;
}

}  // namespace

bool Prose::Clause::is_of_clock() const {
  return has(Cue::clock) && content == 0 &&
         !has_any({Cue::plans, Cue::moves, Cue::begins, Cue::onward, Cue::past, Cue::will,
                   Cue::birth, Cue::vacant, Cue::apart, Cue::counts});
}

bool Prose::ends_sentence(std::size_t index) const {
  const Word& own = words[index];
  if (own.mark != '.') {
    return own.kind == Word::Kind::newline || own.is_mark(U"!?。");
  }
  const Word& before = word(index - 1);
  const bool is_title = before.is_name() && before.bytes.end - before.bytes.begin <= 2;
  return !is_title && (!word(index + 1).joined || word(index + 1).kind == Word::Kind::mark);
}

bool Prose::begins_clause(std::size_t index, const Cues& so_far) const {
  const Word& own = words[index];
  const Word& before = word(index - 1);
  const Word& next = word(index + 1);
  const bool is_in_number = own.kind == Word::Kind::number && own.joined;
  if (before.is_mark(U";:") || (before.mark == ',' && !is_in_number) ||
      (before.mark == '-' && !before.joined) || own.is(Cue::joins)) {
    return true;
  }
  if (!so_far.has_any(verbs) || own.kind != Word::Kind::letters) {
    return false;
  }
  // "If it is late book a taxi" lacks its comma.
  if (so_far.has(Cue::condition) && is_bare_verb(own, ordering)) {
    return !before.is_any({Cue::toward, Cue::wish, Cue::subject, Cue::determiner, Cue::plain});
  }
  // Not the "I" of "can I", nor the "that" of "book that for Friday".
  const bool is_inverted = own.is(Cue::subject) && before.is_any(tenses) && !before.is(Cue::said);
  const bool is_pronoun = own.is(Cue::pronoun) &&
                          !next.is_any({Cue::subject, Cue::determiner, Cue::participle}) &&
                          !next.is_any(tenses);
  return own.is_any({Cue::embeds, Cue::subject}) && !is_inverted && !is_pronoun;
}

// Many words are verbs in one place, and nouns or adjectives in another.
void Prose::settle_class(std::size_t index, const Clause& so_far) {
  Word& own = words[index];
  if (!own.is_any({Cue::plans, Cue::moves, Cue::shows, Cue::said, Cue::participle, Cue::will,
                   Cue::wish, Cue::present, Cue::denies, Cue::embeds})) {
    return;
  }
  const Word& before = word(index - 1);
  const Word& next = word(index + 1);
  const bool is_spaced = own.kind == Word::Kind::letters;
  const bool follows_adjective =
      is_spaced &&
      (before.is_content() || before.is(Cue::nights) || before.kind == Word::Kind::time) &&
      (word(index - 2).is(Cue::determiner) || before.kind == Word::Kind::time) &&
      !so_far.has(Cue::condition) && (so_far.has_any(verbs) || before.is_content()) &&
      is_bare_verb(own, ordering);
  const bool is_noun = (before.is_any({Cue::determiner, Cue::attributive}) &&
                        (is_spaced || !before.is(Cue::points))) ||
                       follows_adjective ||
                       (is_spaced && before.is(Cue::asks) && own.is(Cue::inflected) &&
                        next.is_any({Cue::participle, Cue::past}));
  if (is_noun && !own.is_any({Cue::alerts, Cue::copula, Cue::past})) {
    own.cues.remove({Cue::plans, Cue::moves, Cue::shows, Cue::said, Cue::participle, Cue::will,
                     Cue::wish, Cue::present});
  }
  if (!is_spaced) {
    return;
  }
  // The "no" of "no I want Friday" denies nothing that follows.
  if (own.is(Cue::denies) && so_far.cues.empty() && !own.is(Cue::joins) &&
      next.is_any({Cue::subject, Cue::plans, Cue::wish, Cue::instead})) {
    own.cues = {Cue::corrects};
  }
  // "When" and "which" also begin a clause that asks nothing.
  const bool opens =
      index < sentences.back().first + 4 &&
      run(sentences.back().first, index)
          .cues.has_only({Cue::plain, Cue::joins, Cue::accepts, Cue::locating, Cue::toward});
  const bool is_asked = own.is(Cue::when)
                            ? (next.is_any(tenses) && !next.is(Cue::subject)) || !next.is_spelled()
                            : opens || before.is(Cue::joins);
  if (own.is(Cue::embeds) && !is_asked) {
    own.cues.remove({Cue::asks, Cue::when});
  }
  // Not so in "send revised plans".
  const bool describes =
      index == so_far.first + 1 && before.is_content() && !before.capital && next.is_content();
  const bool is_own_verb = !describes && !so_far.has_any(verbs) &&
                           !before.is_any({Cue::toward, Cue::locating, Cue::about});
  const bool is_perfect = so_far.has(Cue::perfect) && !so_far.has(Cue::copula) &&
                          before.is_any({Cue::perfect, Cue::subject, Cue::plain, Cue::denies});
  own.cues.add(own.is(Cue::participle) && (is_own_verb || is_perfect) ? Cues{Cue::past} : Cues());
}

void Prose::parse(Clause& clause) {
  std::size_t spaced = 0;
  std::size_t unspaced = 0;
  std::size_t halves = 0;
  for (const Word& one : words_of(clause)) {
    const bool is_spaced =
        text::is_letter(text_[one.bytes.begin]) || one.kind == Word::Kind::letters;
    const bool is_unspaced =
        one.kind == Word::Kind::han ||
        (one.kind == Word::Kind::time && !text::starts_character(text_[one.bytes.end - 1]));
    spaced += is_spaced ? 1 : 0;
    unspaced += is_unspaced ? 1 : 0;
    // "Three tickets" are as indefinite as "a ticket".
    const bool counts_things =
        one.is_number && word(static_cast<std::size_t>(&one - words.data()) + 1).is_content() &&
        !one.joined && &one != &words[clause.first];
    clause.cues.add(counts_things && !(&one)[-1].is(Cue::determiner) && !(&one)[-1].is_content()
                        ? Cues{Cue::indefinite}
                        : Cues());
    halves += one.is_content() ? (is_spaced ? 2 : text::length(text_of(one.bytes))) : 0;
  }
  for (const Time& time : times_in(clause)) {
    clause.cues.add(time.phrase.as<language::node::Duration>() != nullptr &&
                            !time.opening.has(Cue::locating) && clause.has(Cue::shows)
                        ? Cues{Cue::indefinite}
                        : Cues());
  }
  clause.syntax = language_.reads_english() && (spaced > unspaced || unspaced == 0)
                      ? Syntax()
                      : syntax_of(language_);
  clause.content = static_cast<int>(halves / 2);
  clause.head = clause.first;
  while (clause.head + 1 < clause.end &&
         (words[clause.head].kind == Word::Kind::mark ||
          (words[clause.head].is_any({Cue::joins, Cue::plain, Cue::accepts, Cue::corrects}) &&
           !words[clause.head].is(Cue::wish)))) {
    ++clause.head;
  }
  clause.tense = tense_of(*this, clause);
  clause.mood = mood_of(*this, clause);
  // "What is the date?"
  clause.cues.add(clause.has(Cue::asks) && clause.is_of_clock() ? Cues{Cue::when} : Cues());
  Sentence& sentence = sentences[clause.sentence];
  sentence.cues.add(clause.cues);
  cues.add(clause.cues);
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
    settle_class(index, clause);
    Word& own = words[index];
    // 多少天了 counts up to now.
    own.cues.add(own.kind == Word::Kind::han && own.is(Cue::past) &&
                         word(index - 1).is(Cue::counts) && !clause.has(Cue::until)
                     ? Cues{Cue::since}
                     : Cues());
    own.clause = static_cast<std::uint32_t>(clauses.size() - 1);
    clause.cues.add(own.cues);
    is_personal = is_personal ||
                  (own.is(Cue::personal) &&
                   (own.kind == Word::Kind::han || own.is_any({Cue::subject, Cue::determiner})));
    sentence.is_question = sentence.is_question || own.mark == '?' || own.is(Cue::asks);
    sentence.end = clause.end = index + 1;
    is_open = !ends_sentence(index);
    if (own.kind == Word::Kind::newline) {
      lines.push_back(run(line, index));
      line = index + 1;
    }
  }
  lines.push_back(run(line, words.size()));
  std::ranges::for_each(clauses, [this](Clause& clause) { parse(clause); });
}

}  // namespace nowline::discourse
