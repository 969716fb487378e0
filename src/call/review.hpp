#pragma once

#include "call/outgoing.hpp"
#include "check/evidence.hpp"

namespace nowline::call {

/// Holds a model's answers against the conversation that they answer.
class Review {
 public:
  /// The request has been prepared. Both must outlive the review.
  Review(const Outgoing& outgoing, const Request& request);

  /// Nothing if that takes the history, and it has not been read. Most answers do not.
  std::optional<CheckResult> check(const conversation::Answer& answer) const;
  void read_history();
  bool has_read_history() const { return has_read_history_; }
  const check::Evidence& evidence() const { return *evidence_; }
  /// Once the history is read. With no zone, it has what the question means anywhere.
  Expectation expectation() const;

 private:
  check::Evidence history_in(const Zone& zone, discourse::Parses* parses = nullptr) const;

  const Outgoing& outgoing_;
  const Request& request_;
  std::optional<check::Evidence> evidence_;
  bool has_read_history_ = false;
};

/// What `annotate` appends to an answer.
std::string notice_for(const std::vector<Finding>& findings, const TimeContext& context,
                       const Wording& wording);

/// What ends a turn whose calls `block` withholds.
std::string notice_of_withholding(const std::vector<Finding>& findings, const Wording& wording);

/// What `retry` tells the model.
std::string follow_up_for(const std::vector<Finding>& findings, const Wording& wording);

}  // namespace nowline::call
