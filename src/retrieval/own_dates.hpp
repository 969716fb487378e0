#pragma once

#include <span>

#include "retrieval/document.hpp"
#include "retrieval/terms.hpp"

// A document is often about another day than that on which it was written. Those days are filed as
// terms, so a window finds them as a word is found.
namespace nowline::retrieval {

/// What a text's dates mean as of when it was written.
std::vector<DateRange> days_spoken_of(std::string_view text, const TimeContext& written,
                                      const Policy& policy);

/// A day that a text speaks of, or that on which its page was updated.
enum class Filed : char { spoken_of = '@', updated = '#' };

/// A day is also filed under its month and its year, but a month under none of its days.
std::vector<Term> terms_to_file(std::span<const DateRange> ranges, Filed as);
/// One of these is among those of any range that is within the window.
std::vector<Term> terms_to_find(const DateRange& window, Date today, Filed as);

}  // namespace nowline::retrieval
