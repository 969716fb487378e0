#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Vectors at one byte a dimension. A scan of them reads a quarter of the memory, and gives each
// cosine within a known error, so that only the few that could matter need their exact value.
namespace nowline::retrieval {

/// Appends a unit vector's code: its scale, the length of what rounding lost, and its bytes.
void append_code(std::string& codes, std::span<const float> vector);

struct Interval {
  float low = 0;
  float high = 0;
};

struct Rounding {
  float scale = 0;
  float error = 0;
};

class CodedQuery {
 public:
  /// `vector` has unit length.
  explicit CodedQuery(std::span<const float> vector);

  /// For each code, bounds that its vector's cosine with the query is certain to lie within.
  void bound_cosines(std::string_view codes, std::vector<Interval>& cosines) const;

 private:
  std::vector<std::int16_t> steps_;
  Rounding rounding_;
};

}  // namespace nowline::retrieval
