#pragma once

#include "retrieval/ranking.hpp"

namespace nowline::retrieval {

/// Documents that differ mainly in a version, a date or an issue number.
struct Series {
  /// One chunk of each, in the order that the question asks for.
  std::vector<Candidate*> members;
  /// Of the one that matches best.
  float similarity = 0;
  /// Of each, if they are releases.
  std::vector<std::string_view> versions;
};

/// That of which the question asks for the latest or the first. It has no members if there is none.
/// The candidates are in order of number.
Series series_asked_for(Question question, std::span<Candidate> candidates, Source& source);

}  // namespace nowline::retrieval
