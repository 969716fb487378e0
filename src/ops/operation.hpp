#pragma once

#include <any>

#include "audit/record.hpp"
#include "language/value_shapes.hpp"
#include "nowline/error.hpp"
#include "ops/caller.hpp"
#include "ops/service.hpp"
#include "text/place.hpp"

// An operation is a struct: its request's fields, what it is `about`, and `run`, which gives a
// typed result. The command line, batch mode, the HTTP API and the bindings are made from those.
namespace nowline::ops {

struct About {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;
};

/// What every operation takes too.
struct Given {
  std::optional<std::string> as_of;
  std::optional<std::string> time_zone;
  std::optional<std::string> locale;
  std::optional<json::Object> policy;
  NOWLINE_PARAMETERS((as_of, "An RFC 3339 instant to use in place of the clock"),
                     (time_zone, "The user's IANA zone or UTC offset"),
                     (locale, "The user's language and region, such as zh-CN"),
                     (policy, "Conventions, such as week_start and prefer"))
};

/// And what every result repeats.
struct Stated {
  static constexpr std::string_view type_name = "Context";
  Instant as_of;
  shapes::ZoneName time_zone;
  Date local_date;
  NOWLINE_FIELDS(as_of, time_zone, local_date)

  static Stated of(const TimeContext& time) {
    return {time.as_of(), {time.zone().name()}, time.today()};
  }
};

struct Context {
  /// Reads the clock. Throws Error.
  static Context of(Service& service, const Given& given = {}, const Caller& caller = {});

  Service& service;
  Instant received_at;
  TimeContext time;
  Policy policy;
  /// The request's own, as they were given.
  std::optional<json::Object> terms;
  /// The request's `id`, which its result repeats.
  std::optional<json::Any> id;
  /// If it is unknown, the time is in UTC.
  audit::ZoneSource zone_from = audit::ZoneSource::caller;
  Caller caller;

  bool knows_zone() const { return zone_from != audit::ZoneSource::unknown; }
  const Zone& zone() const { return time.zone(); }
};

/// Any operation's result.
struct Result {
  std::any value;
  std::string json;
  TimeContext time;
  /// A refusal or a finding, for which the command line exits with 1.
  bool negative = false;

  template <class Value>
  static Result of(Value value, const Context& context) {
    Result result{{}, "{", context.time};
    result.json.reserve(1000);
    json::write_fields(result.json, value);
    if constexpr (requires { value.is_negative(); }) {
      result.negative = value.is_negative();
    } else if constexpr (requires { value.status; }) {
      result.negative = value.status != Status::resolved;
    } else if constexpr (requires { value.ok; }) {
      result.negative = !value.ok;
    }
    result.end_json(context, requires { value.id; });
    result.value = std::move(value);
    return result;
  }

  void end_json(const Context& context, bool has_own_id);
};

/// An operation, for those who choose it by name.
struct Operation : About {
  /// Its own, and then those of Given.
  std::vector<json::Schema> parameters;
  json::Schema (*result)();
  Result (*run)(JsonValue request, Context& context);

  template <class Request>
  static Operation of() {
    return {Request::about, with_given(json::schema_of<Request>().fields),
            json::schema_of<decltype(Request().run(std::declval<Context&>()))>,
            [](JsonValue fields, Context& context) {
              Request request;
              json::read(fields, request);
              auto value = request.run(context);
              return Result::of(std::move(value), context);
            }};
  }

  static std::vector<json::Schema> with_given(std::vector<json::Schema> own);
  /// Checks a request's fields, and reads those of Given. Throws Error.
  Context context_of(Service& service, JsonValue request, const Caller& caller = {}) const;
};

/// Throws Error, naming the field, unless the number is from `least` to `most`.
double within(std::string_view field, double number, double least, double most);
/// Throws Error, naming the field, unless the text is one range.
Reading reading_of(std::string_view field, std::string_view text, const Context& context);

/// An error that points at its causes.
class ErrorWithFindings : public Error {
 public:
  template <class Finding>
  ErrorWithFindings(ErrorCode error_code, const std::string& message,
                    const std::vector<Finding>& list)
      : Error(error_code, message) {
    for (const Finding& finding : list) {
      findings.push_back({json::text_of(finding)});
    }
  }

  std::vector<json::Object> findings;
};

struct Failure {
  struct Cause {
    static constexpr std::string_view type_name = "Cause";
    std::string code;
    std::string message;
    json::IfAny<std::vector<json::Object>> findings;
    NOWLINE_FIELDS(code, message, findings)
  };

  static constexpr std::string_view type_name = "Failure";
  Cause error;
  NOWLINE_FIELDS(error)
};

std::string error_text(std::string_view code, std::string_view message);
/// Any exception as a failure's JSON. `where` goes before its message.
std::string error_text(const std::exception& error, std::string_view where = {});

}  // namespace nowline::ops
