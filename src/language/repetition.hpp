#pragma once

#include "language/expression.hpp"

// Gathers the days of a recurrence. Whatever a rule cannot say leaves it with no period.
namespace nowline::language {

Repetition every(const Amount& amount);

/// The weekdays are digits: 67 for the weekend. A negative number is none.
void add_weekdays(Repetition& repetition, int weekdays);

/// Those of a pattern such as "the last Friday of every month". With `through`, also the weekdays
/// that lead up to it.
void add_days(Repetition& repetition, const Tree& tree, NodeId pattern, bool through = false);

constexpr std::uint32_t bit(int number) {
  return std::uint32_t{1} << static_cast<unsigned>(number);
}

constexpr std::uint32_t monday_to_friday = 0b111110;

}  // namespace nowline::language
