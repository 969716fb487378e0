#pragma once

#include <memory>
#include <optional>
#include <string>

#include "conversation/prepare.hpp"
#include "conversation/stream_relay.hpp"
#include "ops/call_request.hpp"
#include "ops/review.hpp"
#include "ops/service.hpp"

namespace nowline::ops {

/// One request to a model, from preparing it to recording it, with no network in it. If one of our
/// own steps fails, the request and its reply still go through, and the record says what failed.
/// One thread at a time may use it.
class Call {
 public:
  /// Reads the ledger. Throws Error only for a body past the nesting limit.
  Call(Service& service, CallRequest request);

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// What to send upstream. It is built anew, so that a long stream need not hold a second copy.
  std::string body() const;
  std::string_view beta() const { return prepared_ ? prepared_->beta : std::string_view(); }
  const audit::Record& record() const { return record_; }

  /// Checks a whole reply, or that of a retry. Gives the body for the client if it has to differ.
  std::optional<std::string> read_reply(std::string_view body);

  /// If the reply should be asked for once more, makes body() the request that does so.
  bool begin_retry();
  /// The retry failed, so the first reply stands, with a notice.
  std::optional<std::string> abandon_retry(std::string_view first_body);

  /// The bytes to send for a chunk of a stream, or for its end.
  std::string relay(std::string_view chunk);
  std::string finish_stream();
  bool stream_has_ended() const { return relay_ && relay_->has_ended(); }
  bool checks() const { return prepared_ && request_.check != CheckMode::off; }

  void add_failure(std::string message) { record_.failures.push_back(std::move(message)); }

  /// The ledger entries so far. They must be stored before the client has the reply's end.
  store::Batch take_entries();
  /// Those that are left, and the audit record.
  store::Batch close(int status);

 private:
  template <class Step>
  void attempt(const Step& step);
  void prepare();
  bool can_retry() const;
  std::string on_finished(const conversation::Reply& reply, std::size_t choice, bool may_annotate);
  void remember(const conversation::Reply& reply, const conversation::Answer& answer,
                std::string_view notice);
  void add_usage(const conversation::Usage& usage);
  const Wording& wording() const;

  Service& service_;
  CallRequest request_;
  JsonDocument document_;
  audit::Record record_;
  conversation::Conversation conversation_;
  std::optional<conversation::TurnKeys> keys_;
  conversation::Recalled recalled_;
  std::optional<conversation::Prepared> prepared_;
  Review review_;
  CheckResult result_;
  std::optional<conversation::StreamRelay> relay_;
  store::Batch batch_;
  /// The JSON of what the first reply cost, while a retry is under way.
  std::optional<std::string> first_usage_;
  /// That of the last whole reply.
  std::string usage_;
};

}  // namespace nowline::ops
