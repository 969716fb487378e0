#pragma once

#include <span>

#include "conversation/conversation.hpp"
#include "conversation/framing.hpp"
#include "http/headers.hpp"
#include "json/splices.hpp"
#include "json/tree.hpp"
#include "nowline/error.hpp"

namespace nowline::conversation {

/// What a streamed event means for a stream that might have to be annotated, or its calls held.
enum class EventRole {
  passes,
  /// It repeats the finished text, so it and all after it wait if a notice may be added.
  repeats_text,
  /// More text has come, so whatever was waiting may go.
  adds_text,
  /// It begins what cannot be parted from what comes next, which may be a call.
  may_lead_to_call,
  begins_call,
  /// It begins something that is neither.
  begins_other,
  /// It says only that the stream is alive.
  pings,
  /// It is the stream's last.
  ends,
};

/// Our words at the end of a reply.
struct Notice {
  std::string text;
  /// It goes where the protocol has a model's refusal, since the client parses the content.
  bool is_refusal = false;

  std::string_view in_content() const { return is_refusal ? std::string_view() : text; }
};

/// How a stream goes on after its calls were held.
struct Resumption {
  /// What the client has.
  const Reply& shown;
  /// The rest of that reply.
  std::span<const std::string> held;
  /// Those to choose from: `held`, or all of a second reply.
  std::span<const std::string> events;
  bool keeps_reasoning = true;
  bool keeps_text = true;
  bool keeps_calls = true;
  Notice notice;
  /// Of several choices, those that go on as they are.
  std::vector<bool> spared;

  bool is_second() const { return events.data() != held.data(); }
  /// What parts a second reply's text from the first one's.
  std::string_view gap() const {
    const bool follows_text = !shown.choices.empty() && !shown.choices.front().text.empty();
    return is_second() && keeps_text && follows_text ? "\n\n" : "";
  }
};

/// What a provider that holds the conversation has, and the client does not.
struct Divergence {
  std::string_view held_as;
  std::span<const std::string> withheld;
  /// Those of them that are calls of a custom tool.
  std::span<const std::string> custom;
  /// The result to give each withheld call.
  std::string_view result;
};

/// What a request is for.
enum class Job {
  answer,
  count_tokens,
  compact,
  /// A GET, for the reply to an earlier request.
  collect,
};

/// How a request asks that signed reasoning be dropped, and not refused, if its prefix has changed.
struct Tolerance {
  bool is_asked = false;
  /// No model will refuse the request for asking.
  bool is_sure = false;
  /// A beta feature that the request's header must name.
  std::string_view beta;
};

struct ProtocolFacts {
  std::string_view name;
  std::string_view short_name;
  /// After the provider's base URL.
  std::string_view path;
  std::string_view counting_path;
  std::string_view compacting_path;
  /// Whether a GET of the path and a reply's id gives that reply.
  bool has_background = false;
  /// What ends the provider's base URL, and whether its clients' base URLs have that too.
  std::string_view version = "/v1";
  bool base_has_version = true;
  /// As OpenTelemetry names them.
  std::string_view provider = "openai";
  std::string_view operation = "chat";
  /// The setting for an upstream of its own, and its help.
  std::string_view upstream_key;
  std::string_view upstream_help;
  /// The type of a content part that holds text.
  std::string_view text_part_type = "text";
  /// The header that lists the beta features of a request.
  std::string_view beta_header;
  /// The field of a query that may hold the key.
  std::string_view key_field;
  /// The field of a reply or an event that counts tokens.
  std::string_view usage_key = "usage";
  /// What its clients pass over in a stream.
  std::string_view keep_alive = ": held\n\n";
  /// Whether signed reasoning may be refused once anything before it has changed.
  bool reasoning_binds_prefix = true;
};

/// One provider's way to spell a conversation. Another is a file in this folder, and a place in
/// `all`. Protocols hold no state.
class Protocol : public ProtocolFacts {
 public:
  struct Route {
    const Protocol* protocol = nullptr;
    Job job = Job::answer;
    /// What the path says, where the body need not.
    std::string model;
    bool streams = false;
    /// The id of the reply to collect.
    std::string reply;
    /// Of its stream.
    Framing framing = Framing::events;
  };

  static std::span<const Protocol* const> all();
  static const Protocol& usual() { return *all().front(); }
  /// Throws Error, naming the choices.
  static const Protocol& named(std::string_view name, ErrorCode code = ErrorCode::invalid_request);
  /// "a, b or c [a]".
  static std::string choices();
  /// For a path to which a conversation is posted. With `has_base`, it begins with the base URL's.
  static std::optional<Route> route_of(std::string_view path, bool has_base);
  /// Likewise for a GET.
  static std::optional<Route> collecting(std::string_view path);
  /// Whose upstream, and whose error format, any other request belongs to.
  static const Protocol& of_request(std::string_view path, const http::Headers& headers);
  static const Protocol& of_body(JsonValue body);

  explicit Protocol(const ProtocolFacts& facts) : ProtocolFacts(facts) {}
  virtual ~Protocol() = default;

  /// For a path with no slash too many.
  virtual std::optional<Route> route(std::string_view own_path, bool has_base) const;

  // What tells it from the usual one.
  virtual bool claims(std::string_view /*path*/, const http::Headers& /*headers*/) const {
    return false;
  }
  virtual bool recognises(JsonValue /*body*/) const { return false; }
  /// Whether a path that ends as a route does is still one of its own, and no request to a model.
  virtual bool is_lookalike(std::string_view /*path*/) const { return false; }

  // Requests.
  virtual Conversation read_request(JsonValue body, Job job) const = 0;
  /// The string at the very start of the system prompt. Missing if there is none.
  virtual JsonValue system_start(JsonValue body) const = 0;
  /// For a request with no such string.
  virtual void add_system(JsonValue body, std::string_view text, Splices& splices) const = 0;
  /// Whether a new note is a content part of its own, or goes inside the turn's text.
  virtual bool note_is_part(const Turn& turn) const { return !turn.content.is_string(); }
  virtual bool takes_note(const Turn& turn) const {
    return turn.room != Room::none && (turn.content.is_string() || turn.content.is_array());
  }
  /// A note keeps the form that it first had, even if the client has changed the content's.
  virtual void add_note(const Turn& turn, std::string_view note, bool is_part,
                        Splices& splices) const;
  /// Adds a user message after a turn, as a retry does.
  virtual void add_follow_up(JsonValue body, const Turn& turn, std::string_view text,
                             Splices& splices) const;
  /// Lets a request go on whose signed reasoning may be bound to another prefix than it now has.
  virtual Tolerance tolerate_changed_prefix(JsonValue /*body*/, Splices& /*splices*/) const {
    return {};
  }
  /// The way out where that cannot be asked. Gives whether there was any reasoning to drop.
  virtual bool drop_reasoning(JsonValue /*body*/, Splices& /*splices*/) const { return false; }

  /// Lets a request go on from a reply whose calls were replaced or withheld.
  virtual void reconcile(JsonValue /*body*/, const Divergence& /*divergence*/,
                         Splices& /*splices*/) const {}

  // Replies.
  virtual Reply read_reply(JsonValue body) const = 0;
  virtual EventRole read_event(JsonValue data, Reply& reply) const = 0;
  /// The string at the end of a choice's text. Missing if it has no text.
  virtual JsonValue answer_end(JsonValue body, std::size_t choice) const = 0;
  /// Adds a notice to a stream. `events` are those not yet sent, of which the last finishes the
  /// choice.
  virtual void annotate_events(std::vector<std::string>& events, const Reply& reply,
                               std::size_t choice, std::string_view notice) const = 0;
  /// The events that end the stream as one valid reply.
  virtual std::vector<std::string> resume(const Resumption& how) const = 0;
  /// Takes the calls out of a whole reply's choice, and ends its turn with a notice.
  virtual void withhold(JsonValue body, std::size_t choice, const Notice& notice,
                        Splices& splices) const = 0;
  /// The id of the item that holds that notice, where a client may refer to items.
  virtual std::string item_of_notice(std::string_view /*reply*/) const { return {}; }
  /// An error of our own, as this protocol's clients expect one.
  virtual std::string error_body(int status, std::string_view code, std::string_view message) const;

  // For requests of our own.
  virtual std::string path_for(const std::string& /*model*/) const { return std::string(path); }
  virtual http::Headers key_headers(const std::string& key) const {
    return {{"authorization", "Bearer " + key}};
  }
  /// `messages` each have a role and a content. With `max_tokens` 0 there is no limit of ours.
  virtual Json request(const std::string& model, const std::string& system, Json messages,
                       int max_tokens) const = 0;
  /// `tool` has a name and a description.
  virtual Json tool_definition(Json tool, const Json& schema) const = 0;
  /// A request's `tools`.
  virtual Json tool_list(Json definitions) const { return definitions; }
};

const Protocol& openai_chat();
const Protocol& openai_responses();
const Protocol& anthropic();
const Protocol& gemini();
const Protocol& gemini_interactions();
const Protocol& bedrock_converse();
const Protocol& ollama();

}  // namespace nowline::conversation
