#pragma once

#include "call/outgoing.hpp"
#include "language/skimmer.hpp"

namespace nowline::call {

/// Holds a model's answers against the conversation that they answer.
class Review {
 public:
  /// The request has been prepared. Both must outlive the review.
  Review(const Outgoing& outgoing, const Request& request);

  CheckResult check(const conversation::Answer& answer) const;
  /// Finds the dates that the conversation supplied. That means scanning all of it, so it is worth
  /// doing only when an answer looks wrong.
  void read_history();
  bool has_read_history() const { return history_.has_value(); }

  Expectation expectation;

 private:
  const Outgoing& outgoing_;
  const Request& request_;
  std::optional<Skimmer> history_;
};

/// What `annotate` appends to an answer.
std::string notice_for(const std::vector<Finding>& findings, const TimeContext& context,
                       const Wording& wording);

/// What `retry` tells the model.
std::string follow_up_for(const std::vector<Finding>& findings, const Wording& wording);

}  // namespace nowline::call
