#pragma once

#include <algorithm>

#include "nowline/language.hpp"

namespace nowline {

/// Scans texts that may have any size, at a cost that has a bound. Of a long text it reads the
/// beginning and the end, where the request and the question are.
class Skimmer {
 public:
  static constexpr std::size_t usual_reach = std::size_t{64} << 10U;

  /// `reach` is the most bytes that it reads of one text. Of all of them it reads four times that.
  explicit Skimmer(std::size_t reach = usual_reach) : reach_(reach), left_(4 * reach) {}

  /// The spans are those of the whole text.
  std::vector<Mention> scan(std::string_view text, const TimeContext& context,
                            const Policy& policy);
  /// How many of its bytes `scan` would read now.
  std::size_t reach_in(std::string_view text) const {
    return std::min({reach_, left_, text.size()});
  }
  /// Counts a text as scanned, for one who has the result already.
  void pass_over(std::string_view text) {
    has_read_all_ = has_read_all_ && reach_in(text) == text.size();
    left_ -= reach_in(text);
  }
  bool has_read_all() const { return has_read_all_; }

 private:
  std::size_t reach_;
  std::size_t left_;
  bool has_read_all_ = true;
};

}  // namespace nowline
