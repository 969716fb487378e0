#pragma once

#include <string>

#include "audit/record.hpp"
#include "conversation/conversation.hpp"
#include "conversation/ledger.hpp"

namespace nowline::ops {

/// Holds a model's answers against the conversation that they answer.
class Review {
 public:
  /// Each argument must outlive the review. It adds what it learns of the history to `record`.
  Review(const conversation::Conversation& conversation, const conversation::Recalled& recalled,
         const Policy& policy, const TimeContext& context, const audit::Record& record)
      : conversation_(conversation),
        recalled_(recalled),
        policy_(policy),
        context_(context),
        record_(record) {}

  Expectation expectation;

  CheckResult check(const conversation::Answer& answer);

  /// Finds the dates that the conversation supplied. That means
  /// scanning all of it, so `check` does it only when an answer looks wrong.
  void read_history();

 private:
  CheckResult check_once(const conversation::Answer& answer) const;

  const conversation::Conversation& conversation_;
  const conversation::Recalled& recalled_;
  const Policy& policy_;
  const TimeContext& context_;
  const audit::Record& record_;
  bool history_read_ = false;
};

void append(CheckResult& all, const CheckResult& more);

/// What `annotate` appends to an answer.
std::string notice_for(const std::vector<Finding>& findings, const TimeContext& context,
                       const Wording& wording);

/// What `retry` tells the model.
std::string follow_up_for(const std::vector<Finding>& findings, const Wording& wording);

}  // namespace nowline::ops
