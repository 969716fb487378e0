#pragma once

#include <span>
#include <string>
#include <vector>

#include "discourse/cues.hpp"
#include "language/phrase.hpp"

namespace nowline::discourse {

/// In order of how plainly a clause asks for something.
enum class Mood : std::uint8_t { fragment, statement, wish, question, order };

enum class Tense : std::uint8_t { none, past, present, future };

/// One message as lines, sentences, clauses and words. A time expression is one word.
class Prose {
 public:
  struct Word {
    enum class Kind : std::uint8_t { mark, letters, han, number, time, newline };

    Span bytes;
    Cues cues;
    std::string_view zone;
    /// Of a mark, folded.
    char32_t mark = 0;
    std::uint32_t clause = 0;
    Kind kind = Kind::mark;
    bool capital = false;
    /// No space stands before it.
    bool joined = false;
    /// In figures or in words.
    bool is_number = false;
    /// What a word of the class `counts` asks for.
    calendar::Unit unit = calendar::Unit::day;

    bool is(Cue cue) const { return cues.has(cue); }
    bool is_any(Cues any) const { return cues.has_any(any); }
    bool is_mark(std::u32string_view marks) const {
      return mark != 0 && marks.find(mark) != marks.npos;
    }
    bool is_spelled() const { return kind == Kind::letters || kind == Kind::han; }
    /// A noun or a verb that says nothing about time.
    bool is_content() const {
      return is_spelled() && cues.has_only({Cue::person, Cue::text, Cue::news, Cue::inflected});
    }
    bool is_name() const { return capital && is_content(); }
  };

  /// A half-open run of words, with all their cues.
  struct Run {
    std::size_t first = 0;
    std::size_t end = 0;
    Cues cues;

    bool has(Cue cue) const { return cues.has(cue); }
    bool has_any(Cues any) const { return cues.has_any(any); }
    bool empty() const { return first == end; }
    bool holds(std::size_t word) const { return word >= first && word < end; }
  };
  struct Sentence : Run {
    bool is_question = false;
  };
  struct Clause : Run {
    /// It is a question or an order.
    bool asks() const { return mood >= Mood::question; }
    /// "What time is it?", "The date is…": it names the clock, and nothing that has a time.
    bool is_of_clock() const;

    std::size_t sentence = 0;
    /// Its first word but for conjunctions and courtesies.
    std::size_t head = 0;
    Syntax syntax;
    Mood mood = Mood::fragment;
    Tense tense = Tense::none;
    /// How many of its words are content. Two characters of an unspaced script are one.
    int content = 0;
  };

  struct Time {
    language::Phrase phrase;
    std::size_t word = 0;
    /// Of its own first word, such as the "by" of "by Friday".
    Cues opening;
    /// Of all its words.
    Cues inner;
  };

  /// The text must outlive it. If it is too short to show its language, it is in `expected`, or
  /// else the locale's.
  Prose(std::string_view text, const Policy& policy, const Language* expected = nullptr);
  Prose(const Prose&) = delete;
  Prose& operator=(const Prose&) = delete;

  std::string_view text() const { return text_; }
  const Language& language() const { return language_; }
  std::string_view text_of(Span bytes) const {
    return text_.substr(bytes.begin, bytes.end - bytes.begin);
  }
  /// Of a run that is not empty.
  Span bytes_of(const Run& run) const {
    return {words[run.first].bytes.begin, words[run.end - 1].bytes.end};
  }
  /// An empty mark beyond either end.
  const Word& word(std::size_t index) const { return index < words.size() ? words[index] : edge; }
  std::span<const Word> words_of(const Run& run) const {
    return std::span(words).subspan(run.first, run.end - run.first);
  }
  std::span<const Time> times_in(const Run& run) const;
  const Clause& clause_of(std::size_t word) const { return clauses[words[word].clause]; }
  const Sentence& sentence_of(std::size_t word) const {
    return sentences[clause_of(word).sentence];
  }
  /// With its cues gathered.
  Run run(std::size_t first, std::size_t end) const;

  /// Of the words within so many of a word, as far as its clause goes.
  Run around(std::size_t word, std::size_t before, std::size_t after) const;

  /// Of all its words.
  Cues cues;
  /// It says something of the speaker.
  bool is_personal = false;
  std::vector<Word> words;
  std::vector<Time> times;
  std::vector<Clause> clauses;
  std::vector<Sentence> sentences;
  /// Without their line breaks.
  std::vector<Run> lines;

 private:
  static const Word edge;

  void read_words();
  void join_counts(const Policy& policy);
  bool is_in_time(const Word& own, const Policy& policy, bool begins) const;
  void hide_from_grammar(const Policy& policy);
  void add_times(const Policy& policy);

  // In clauses.cpp.
  bool ends_sentence(std::size_t index) const;
  bool begins_clause(std::size_t index, const Cues& so_far) const;
  void settle_class(std::size_t index, const Clause& so_far);
  void parse(Clause& clause);
  void divide();

  std::string_view text_;
  const Language& language_;
  /// What the grammar read, which its trees point into.
  std::string parsed_;
};

}  // namespace nowline::discourse
