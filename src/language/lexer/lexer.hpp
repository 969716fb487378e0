#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "language/lexer/dictionary.hpp"
#include "language/lexer/token.hpp"

namespace nowline::language {

/// Cuts a text into islands: runs of known words that could hold an expression. Everything between
/// them is passed over without being kept.
class Lexer {
 public:
  /// How many tokens may be looked at beyond either end of an island. The nearest is the real
  /// neighbour, an unknown word; the others are blank.
  static constexpr int margin = 6;

  /// `terms` is the user's lexicon, or null.
  Lexer(std::string_view text, const Dictionary& dictionary, const Lexicon* terms);

  /// Empty at the end of the text. The tokens last until the next call.
  std::span<const Token> next_island();

  /// An island takes many times its text in memory, so a long one is cut. Its last words may then
  /// be a fragment, and the next island should begin before them.
  bool was_cut() const { return was_cut_; }
  void resume_at(const Token& token);

  /// Whether the first island was the whole text.
  bool passed_over_nothing() const {
    return !passed_over_ && carried_.type == Character::Class::end;
  }

 private:
  static constexpr std::size_t longest_island = 4096;

  struct Phrase {
    const Word* word = nullptr;
    std::size_t end = 0;
  };

  struct Gap {
    bool space = false;
    int newlines = 0;
  };

  /// Moves on to the next stretch that may hold a key word.
  void skim();
  Gap skip_gap();
  bool is_emphasis(std::size_t position) const;
  void read_token(Token& token, Character first);
  void read_digits(Token& token);
  void skip_zone_name();
  Phrase longest_phrase(const Lexicon& lexicon, std::size_t position);
  bool line_break_divides(const Token& previous, const Token& next, int newlines) const;
  void merge_repeat();

  std::string_view text_;
  const Lexicon& lexicon_;
  const Sieve& sieve_;
  const Lexicon* terms_;
  std::size_t position_ = 0;
  std::size_t compound_end_ = 0;
  /// The sieve is not asked again until the place where it stopped has been read.
  std::size_t skim_from_ = 0;
  std::vector<Token> tokens_;
  /// What ended the last island: its neighbour, or the first token of the next line.
  Token carried_;
  bool passed_over_ = false;
  bool was_cut_ = false;
};

}  // namespace nowline::language
