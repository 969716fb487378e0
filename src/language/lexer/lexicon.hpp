#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "language/lexer/tag.hpp"

namespace nowline::language {

/// Every meaning of one spelling.
struct Word {
  struct Value {
    Tag tag;
    int number;
  };

  Tags tags;
  std::vector<Value> values;
  std::string_view zones;
  /// A bit for each folder whose rules may read it.
  std::uint32_t folders = 0;
  /// Its number among the words that rules spell out, from 1.
  std::uint16_t literal = 0;

  bool has(Tag tag) const { return tags.has(tag); }
  void add(Tag tag) { tags.add({tag}); }

  /// -1 if the tag was given no value.
  int value(Tag tag) const;
};

/// A trie of phrases over folded characters. A space in a phrase stands for any gap.
class Lexicon {
 public:
  using State = std::uint32_t;
  static constexpr State root = 0;

  /// The entry for a phrase, added if it is new. The reference lasts until the next call.
  Word& entry(std::string_view phrase, bool keeps_spaces = true);

  /// The root if no phrase goes on that way.
  State step(State state, char32_t character) const {
    if (state == root && character < ascii_roots_.size()) {
      return ascii_roots_[character];
    }
    const Node& node = nodes_[state];
    if (node.to_next == character || node.has_edges == 0) {
      return node.to_next == character ? state + 1 : root;
    }
    const std::uint64_t key = key_of(state, character);
    for (std::size_t slot = slot_of(key);; slot = (slot + 1) & (edges_.size() - 1)) {
      if (edges_[slot] >> state_bits == key || edges_[slot] == 0) {
        return static_cast<State>(edges_[slot] & ((1U << state_bits) - 1));
      }
    }
  }

  /// Null unless a phrase ends here.
  const Word* word_at(State state) const {
    return nodes_[state].word < 0 ? nullptr : &words_[nodes_[state].word];
  }

  /// Null for a phrase that it lacks.
  const Word* find(std::string_view phrase) const;

  /// Whether a word may end where the letters go on.
  bool has_prefixes = false;

 private:
  static constexpr unsigned state_bits = 21;

  // A phrase's new states are in a row, so most steps need no look in the table of edges.
  struct Node {
    /// The character that leads to the state after this one, or else no character.
    std::uint32_t to_next : 31 = ~0U >> 1U;
    std::uint32_t has_edges : 1 = 0;
    int word = -1;
  };

  static std::uint64_t key_of(State state, char32_t character) {
    return (std::uint64_t{state} << 21U) | character;
  }
  std::size_t slot_of(std::uint64_t key) const {
    return (key * 0x9E3779B97F4A7C15ULL >> 40U) & (edges_.size() - 1);
  }
  void insert(std::uint64_t edge);
  State add_step(State state, char32_t character);

  // An open-addressed table of edges, each packed as source state, character and target state.
  std::vector<std::uint64_t> edges_ = std::vector<std::uint64_t>(64);
  std::size_t edge_count_ = 0;
  std::array<State, 128> ascii_roots_{};
  std::vector<Node> nodes_ = {Node()};
  std::vector<Word> words_;
};

}  // namespace nowline::language
