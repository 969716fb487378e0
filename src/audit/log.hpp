#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nowline/instant.hpp"

namespace nowline::audit {

/// A record as it is stored: its JSON, beside the fields that it can be found by.
struct StoredRecord {
  std::string id;
  /// By the real clock, which retention counts from.
  Instant received_at;
  Instant as_of;
  std::string verdict;
  std::string model;
  std::string conversation;
  std::string json;
  /// Given by the store, and greater for a later record.
  std::int64_t sequence = 0;
};

/// An empty field lets every record through.
struct Filter {
  std::string id;
  std::string verdict;
  std::string model;
  std::string conversation;
  /// Of the as-of.
  InstantRange time;
  /// Only records older than the one with this sequence number.
  std::optional<std::int64_t> before;
  int limit = 50;
};

/// May be called from any thread. Throws Error if the store fails.
class Log {
 public:
  virtual ~Log() = default;

  /// Newest first.
  virtual std::vector<StoredRecord> records(const Filter& filter) = 0;
};

}  // namespace nowline::audit
