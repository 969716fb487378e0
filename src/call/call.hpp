#pragma once

#include "call/review.hpp"
#include "conversation/stream_relay.hpp"
#include "http/inflater.hpp"

namespace nowline::call {

/// The statuses recorded, as nginx records them, for a call that broke off.
constexpr int client_left = 499;
constexpr int upstream_broke = 502;

/// What a call needs next of whoever drives it.
enum class Need {
  /// `work`, on any thread.
  work,
  /// `on_entries`, with what the store finds for `take_lookup`.
  entries,
  /// `on_passages`, with those for the request's collection and the `question`.
  passages,
  /// Send `request_headers` and `request_body`, and then `on_head` or `on_break`.
  send,
  /// `on_bytes` or `on_break`.
  bytes,
  /// Save `take_batch`.
  save,
  /// Give `take_delivery` to the client.
  deliver,
  nothing,
};

struct Head {
  int status = 0;
  std::string reason;
  http::Headers headers;
  /// Of the body, if it is known.
  std::optional<std::uint64_t> length;
};

struct Delivery {
  /// Only the first has one.
  std::optional<Head> head;
  std::string bytes;
  bool is_last = false;
};

/// One request to a model: prepare, forward, read the reply, check, perhaps ask again, record. It
/// does no I/O and reads no clock. If one of its own steps fails, the request and its reply still
/// go through, and the record says what failed. One thread at a time may use it.
class Call {
 public:
  /// The settings must outlive it.
  Call(const Settings& settings, Request request);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  Need need() const;

  /// What `work` will take, as the size of a text that takes as long to scan.
  std::size_t cost() const { return cost_; }
  /// Throws Error only for a request past the limits of JSON.
  void work();

  conversation::Lookup take_lookup() { return std::move(lookup_); }
  void on_entries(conversation::Found found);
  std::string_view question() const { return outgoing_.value().question.text; }
  discourse::Before said_before() const;
  void on_passages(conversation::Passages passages);
  /// Before `on_passages`, if the search failed.
  void lack_passages(std::string cause);

  const http::Headers& request_headers() const { return request_.headers; }
  /// Slices of the client's bytes and of ours, which last until the reply's head.
  std::span<const std::string_view> request_body() const { return sending_; }
  void on_head(Head head);
  void on_bytes(std::string_view bytes, bool is_last);
  /// At any time. The call ends without a whole reply, unless it has a first one to fall back on.
  void on_break(int status, std::string cause);

  Batch take_batch();
  Delivery take_delivery();

  void add_failure(std::string message) { record_.failures.push_back(std::move(message)); }
  /// Without its body.
  const Request& request() const { return request_; }
  const audit::Record& record() const { return record_; }
  /// x-nowline-id, x-nowline-as-of and x-nowline-check.
  http::Headers own_headers() const;
  bool is_streaming() const { return relay_ || shown_; }
  bool asks_for_stream() const { return record_.streamed; }
  /// The provider's id for its reply, once that has come.
  const std::string& reply_id() const { return shown_ ? shown_->id : answers().id; }
  /// As the provider gave it. After a retry, the second.
  const conversation::Reply& answers() const { return relay_ ? relay_->reply() : reply_->read; }
  /// Before the reply's head.
  void allow_retry_of_stream() { request_.may_retry_stream = true; }
  bool is_broken() const { return is_broken_; }

 private:
  using Step = void (Call::*)();

  struct Reply {
    Head head;
    std::string bytes;
    /// If it came compressed.
    std::string inflated;
    std::optional<JsonDocument> document;
    conversation::Reply read;
    /// Of a stream whose calls were held.
    std::vector<std::string> held;
    /// For each choice.
    std::vector<CheckResult> results;

    std::string_view plain() const { return inflated.empty() ? bytes : inflated; }
  };

  void schedule(Step step, std::size_t cost);

  // The request.
  void begin_record();
  void reopen();
  void receive();
  void unpack();
  void read_request();
  void look_up(bool with_first_format);
  void look_for_zone(const conversation::Conversation& asked);
  void recall();
  void prepare();
  void forward_as_it_is();
  Digest owner() const;
  std::string_view as_it_came() const { return compressed_.empty() ? body_->text : compressed_; }

  // A provider's refusal of it.
  bool send_again(int status);
  void replace_header(std::string_view name, std::string value);
  void accept_unedited();

  // The reply.
  void keep_for_collection();
  void read_whole();
  void read_stream();
  void hold();
  void check_from(std::size_t choice, std::size_t end);
  void check();
  void read_history();
  void conclude();
  bool retry();
  void fall_back(std::string cause);
  void deliver_whole();
  void deliver_held();
  bool withholds() const;
  bool is_parsed(const conversation::Answer& answer) const;
  conversation::Notice withholding(const conversation::Answer& shown,
                                   const std::vector<Finding>& findings) const;
  std::string notice_after(const conversation::Answer& answer, const CheckResult& result) const;
  void settle(const conversation::Reply& given, std::size_t choice, std::string_view notice);
  std::vector<audit::Call> recorded_calls(const conversation::Answer& answer,
                                          const CheckResult& result) const;
  void pass_on();
  void record_outcome(int status);
  void close(int status);

  bool checks() const { return review_ && request_.strictest_mode() != CheckMode::off; }
  const Wording& wording() const;

  const Settings& settings_;
  Request request_;
  audit::Record record_;
  Need awaited_ = Need::nothing;
  Step step_ = nullptr;
  std::size_t cost_ = 0;

  /// The body as it came, if that was compressed.
  std::string compressed_;
  /// The client's own values of the headers that we changed. Empty for one that it did not send.
  http::Headers replaced_;
  /// Of the request whose reply this one collects.
  std::optional<conversation::Entry> collected_;
  /// The cache may share it.
  std::shared_ptr<conversation::Body> body_ = std::make_shared<conversation::Body>();
  conversation::RecentRequests::Match match_;
  Memo memo_;
  /// Of a step that goes through the request once.
  std::size_t cost_of_pass_ = 0;
  std::optional<Outgoing> outgoing_;
  std::optional<Review> review_;
  conversation::Lookup lookup_;
  conversation::Found found_;
  conversation::Passages passages_;
  std::vector<std::string_view> sending_;

  std::unique_ptr<Reply> reply_ = std::make_unique<Reply>();
  /// While a retry is under way.
  std::unique_ptr<Reply> first_;
  std::optional<conversation::StreamRelay> relay_;
  /// What the client has of a stream whose calls were held.
  std::optional<conversation::Reply> shown_;
  std::unique_ptr<http::Inflater> inflater_;
  /// For a stream that is not of server-sent events.
  std::unique_ptr<conversation::Unframer> unframer_;
  /// The choices that are being checked.
  std::size_t next_choice_ = 0;
  std::size_t end_choice_ = 0;
  CheckResult result_;
  bool has_retried_ = false;
  bool lacks_passages_ = false;
  bool is_kept_ = false;
  bool is_passing_ = false;
  bool has_all_bytes_ = false;
  bool is_closed_ = false;
  bool is_broken_ = false;

  Batch batch_;
  Delivery delivery_;
};

}  // namespace nowline::call
