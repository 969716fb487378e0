#pragma once

#include "language/expression.hpp"
#include "language/lexer/token.hpp"

// Gathers the days of a recurrence. Whatever a rule cannot say leaves it with no period.
namespace nowline::language {

Repetition every(const Amount& amount);

/// Those that a word such as "weekends" stands for, if any.
void add_weekdays(Repetition& repetition, const Token& word);

/// Those of a pattern such as "the last Friday of every month". With `through`, also the weekdays
/// that lead up to it.
void add_days(Repetition& repetition, const Tree& tree, NodeId pattern, bool through = false);

constexpr std::uint32_t bit(int number) {
  return std::uint32_t{1} << static_cast<unsigned>(number);
}

constexpr std::uint32_t monday_to_friday = 0b111110;

}  // namespace nowline::language
