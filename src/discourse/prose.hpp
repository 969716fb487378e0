#pragma once

#include <span>
#include <string>
#include <vector>

#include "discourse/cues.hpp"
#include "language/phrase.hpp"

namespace nowline::discourse {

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

    bool is(Cue cue) const { return cues.has(cue); }
    bool is_any(Cues any) const { return cues.has_any(any); }
    bool is_mark(std::u32string_view marks) const { return marks.find(mark) != marks.npos; }
    bool is_spelled() const { return kind == Kind::letters || kind == Kind::han; }
    /// A person is something that a clause is about, as any noun is.
    bool is_unknown() const { return is_spelled() && (cues.empty() || is(Cue::person)); }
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
    std::size_t sentence = 0;
    /// How many of its words and characters are of no class.
    int unknown_words = 0;
    int unknown_han = 0;
  };
  struct Time {
    language::Phrase phrase;
    std::size_t word = 0;
    /// Of its own first word, such as the "by" of "by Friday".
    Cues opening;
    /// Of all its words.
    Cues inner;
  };

  /// The text must outlive it.
  Prose(std::string_view text, const Policy& policy);
  Prose(const Prose&) = delete;
  Prose& operator=(const Prose&) = delete;

  std::string_view text() const { return text_; }
  std::string_view text_of(Span bytes) const {
    return text_.substr(bytes.begin, bytes.end - bytes.begin);
  }
  /// Of a run that is not empty.
  Span bytes_of(const Run& run) const {
    return {words[run.first].bytes.begin, words[run.end - 1].bytes.end};
  }
  /// An empty mark beyond either end.
  const Word& word(std::size_t index) const;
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
  void read_words();
  bool is_in_time(const Word& own, const Policy& policy, bool begins) const;
  void hide_from_grammar(const Policy& policy);
  void add_times(const Policy& policy);
  bool ends_sentence(std::size_t index) const;
  bool begins_clause(std::size_t index, const Cues& so_far) const;
  void settle_class(std::size_t index, const Cues& so_far);
  void divide();

  std::string_view text_;
  /// What the grammar read, which its trees point into.
  std::string parsed_;
};

}  // namespace nowline::discourse
