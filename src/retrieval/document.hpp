#pragma once

#include <string>
#include <vector>

#include "json/tree.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"

namespace nowline::retrieval {

using Vector = std::vector<float>;

/// When something was written, and the half-open time in which it holds.
struct Dates {
  Instant created_at;
  Instant valid_from = Instant::min();
  Instant valid_until = Instant::max();

  /// Of two versions, the one with the greater is the newer.
  std::pair<Instant, Instant> edition() const {
    return {valid_from == Instant::min() ? created_at : valid_from, created_at};
  }
  friend bool operator==(const Dates&, const Dates&) = default;
};

/// A whole document, or one chunk of it.
struct Passage {
  std::string id;
  int chunk = 0;
  std::string text;
  Dates dates;
  std::string key;
  /// A JSON object.
  std::string metadata = "{}";
  /// Of unit length, or empty.
  Vector vector;
};

/// Reads a document's fields. Any that are not ours go into its metadata. Throws Error, naming the
/// field, for a date that is missing, ambiguous, relative or reversed.
Passage read_document(const Json& fields, const TimeContext& context, const Policy& policy);

/// A date as people save it, Unix times included. With `end`, the first instant after a whole day
/// or period. Throws Error.
Instant read_time(const Json& value, bool end, const TimeContext& context, const Policy& policy);

/// Scales a list of numbers to unit length. Throws Error if it is none, or all zeros.
Vector read_vector(const Json& numbers);
double dot(const Vector& one, const Vector& other);

/// Cuts a long text at paragraphs, else sentences, else spaces. One with a vector stays whole.
std::vector<Passage> chunks_of(const Passage& document);

}  // namespace nowline::retrieval
