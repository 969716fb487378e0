#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "json/fields.hpp"
#include "nowline/instant.hpp"

namespace nowline::audit {

struct Counts {
  std::int64_t requests = 0;
  /// Those whose answer had a finding.
  std::int64_t flagged = 0;
  std::int64_t input_tokens = 0;
  std::int64_t cached_tokens = 0;
  NOWLINE_FIELDS(requests, flagged, input_tokens, cached_tokens)

  void operator+=(const Counts& more) {
    requests += more.requests;
    flagged += more.flagged;
    input_tokens += more.input_tokens;
    cached_tokens += more.cached_tokens;
  }
};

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
  /// What writing it adds to the counts of its as-of's minute. It is not read back.
  Counts counts;
  json::IfAny<std::string> profile;
  json::IfAny<std::string> end_user;
  NOWLINE_FIELDS(id, received_at, as_of, verdict, model, conversation, json, counts, profile,
                 end_user)
};

/// An empty field lets every record through.
struct Filter {
  std::string id;
  std::string verdict;
  std::string model;
  std::string conversation;
  std::string profile;
  /// Texts that its JSON must each hold, in any letter case.
  std::vector<std::string> holds;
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
  /// The sums for each of `steps` stretches of a closed time. The cost does not grow with the
  /// traffic. With no profile they are of all requests.
  virtual std::vector<Counts> counts(const InstantRange& time, std::chrono::minutes step,
                                     std::int64_t steps, std::string_view profile = {}) = 0;
  /// From the first minute with a request to the last.
  virtual InstantRange counted() = 0;
};

}  // namespace nowline::audit
