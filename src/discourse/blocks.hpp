#pragma once

#include "discourse/frames.hpp"

namespace nowline::discourse {

/// What finding the quoted blocks of a message takes.
struct Blocks {
  struct Date {
    Dateline dateline;
    std::size_t word = 0;
  };

  /// The first day in a run that has come, and that is `named` by its date if so asked.
  std::optional<Date> date_in(const Prose::Run& run, bool named = false) const;
  /// Where the quotation ends that this word opens, if it opens one.
  std::optional<std::size_t> closing_mark(std::size_t index, std::size_t end) const;
  /// Makes these words one block.
  void paint(std::size_t first, std::size_t end, Frame frame, const std::optional<Date>& date);

  const Prose& prose;
  const TimeContext& said;
  const Policy& policy;
  std::vector<Framing>& frames;
  std::size_t count = 0;
};

/// A pasted mail, document or diary, which runs over many lines.
void mark_documents(Blocks& blocks);

/// Lines with a date of their own, and what stands between quotation marks.
void mark_quotations(Blocks& blocks);

}  // namespace nowline::discourse
