#include "language/lexer/lexicon.hpp"

#include <algorithm>
#include <utility>

#include "language/lexer/character.hpp"

namespace nowline::language {

int Word::value(Tag tag) const {
  const auto found = std::ranges::find(values, tag, &Value::tag);
  return found == values.end() ? -1 : found->number;
}

void Lexicon::insert(std::uint64_t edge) {
  std::size_t slot = slot_of(edge >> state_bits);
  while (edges_[slot] != 0) {
    slot = (slot + 1) & (edges_.size() - 1);
  }
  edges_[slot] = edge;
}

Lexicon::State Lexicon::add_step(State state, char32_t character) {
  if (const State known = step(state, character); known != root) {
    return known;
  }

  // A sparse table keeps the usual case, a character that leads nowhere, to one probe.
  if (edge_count_ * 4 > edges_.size()) {
    for (const std::uint64_t edge :
         std::exchange(edges_, std::vector<std::uint64_t>(edges_.size() * 2))) {
      if (edge != 0) {
        insert(edge);
      }
    }
  }

  const auto added = static_cast<State>(nodes_.size());
  nodes_.emplace_back();
  if (state == root && character < ascii_roots_.size()) {
    ascii_roots_.at(character) = added;
  } else if (added == state + 1) {
    nodes_[state].to_next = character;
  } else {
    nodes_[state].has_edges = 1;
    ++edge_count_;
    insert(key_of(state, character) << state_bits | added);
  }
  return added;
}

Word& Lexicon::entry(std::string_view phrase, bool keeps_spaces) {
  State state = root;
  bool in_gap = false;
  bool is_unspaced = false;
  for (std::size_t position = 0; position < phrase.size();) {
    const Character character = character_at(phrase, position);
    const bool is_gap = character.is_blank() || (character.folded == '-' && state != root);
    // The lexer passes over a space after a character of a script that needs none.
    if (!is_gap || !(in_gap || (is_unspaced && character.is_blank()))) {
      state = add_step(state, is_gap ? ' ' : character.folded);
    }
    in_gap = is_gap;
    is_unspaced = character.type == Character::Class::han && !keeps_spaces;
    position += character.size;
  }

  if (nodes_[state].word < 0) {
    nodes_[state].word = static_cast<int>(words_.size());
    words_.emplace_back();
  }
  return words_[nodes_[state].word];
}

const Word* Lexicon::find(std::string_view phrase) const {
  State state = root;
  for (std::size_t position = 0; position < phrase.size() && (position == 0 || state != root);) {
    const Character next = character_at(phrase, position);
    state = step(state, next.folded);
    position += next.size;
  }
  return word_at(state);
}

}  // namespace nowline::language
