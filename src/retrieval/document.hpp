#pragma once

#include <string>
#include <vector>

#include "json/tree.hpp"
#include "language/value_shapes.hpp"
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

/// What is known of a chunk beside its document's own fields.
struct PassageDetails {
  /// Only where the metadata has none.
  json::IfAny<std::string> title;
  json::IfAny<std::string> url;
  /// Of its file, within what was ingested.
  json::IfAny<std::string> path;
  /// Stands for that folder or file.
  json::IfAny<std::string> source;
  std::optional<Instant> updated_at;
  /// Where each date of a page came from.
  std::optional<json::Map<std::string>> dated_by;
  /// The days that its text speaks of. Missing if it was stored before those were read.
  std::optional<std::vector<DateRange>> about;
  NOWLINE_FIELDS(title, url, path, source, updated_at, dated_by, about)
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
  PassageDetails details;

  /// Each is empty if there is none.
  std::string title() const;
  std::string url() const;
  /// Whether storing it in place of the other would change nothing.
  bool is_same(const Passage& other) const;
};

/// The day of an instant, for someone in `zone`. A date with no time of day was stored as a
/// midnight of the collection's zone, and is that day everywhere.
Date day_of(Instant instant, const Zone& of_collection, const Zone& zone);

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
