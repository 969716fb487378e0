#pragma once

#include "retrieval/document.hpp"

namespace nowline::retrieval {

/// A collection's chunks are numbered from 0 in the order in which they were stored.
using Number = std::uint32_t;

/// What a search needs to know of every chunk. It is stored as these bytes, little-endian.
struct Facts {
  Dates dates;
  /// The hash of the document's key, or 0.
  std::uint64_t key = 0;
  /// In terms.
  std::uint32_t length = 0;
  /// Its place in the block's list of metadata.
  std::uint16_t metadata = 0;
  /// 0 once its document has been deleted or replaced.
  std::uint16_t live = 1;

  /// In `live`, for a chunk whose own dates are filed.
  static constexpr std::uint16_t with_own_dates = 2;
};

/// Consecutive chunks, stored as one row, so that a search reads few rows and an update rewrites
/// few.
struct Block {
  static constexpr Number capacity = 1024;

  std::vector<Facts> facts;
  /// Each different object once.
  std::vector<std::string> metadata;
  /// Empty if there are no vectors, if the database scans them, or if they were not asked for.
  std::string codes;
  bool has_keys = false;
  /// Of a block that was decoded: from when the first of its chunks can be seen, to when the last
  /// expires.
  Instant seen_from = Instant::min();
  Instant seen_until = Instant::max();

  /// With room for a date that is moved to the asker's zone.
  bool may_be_seen_at(Instant as_of) const {
    constexpr std::chrono::days margin{2};
    return seen_from <= as_of + margin && as_of - margin < seen_until;
  }

  void add(const Passage& chunk, std::uint32_t length);

  std::string_view facts_bytes() const;
  std::string metadata_lines() const;
  static Block decode(std::string_view facts, std::string_view metadata_lines,
                      std::string_view codes);
};

/// One chunk that has a term. It is stored as these bytes, in a row for each term and group of
/// chunks.
struct Posting {
  static constexpr Number group_size = 16384;

  std::uint16_t place_in_group = 0;
  std::uint16_t count = 0;
};

}  // namespace nowline::retrieval
