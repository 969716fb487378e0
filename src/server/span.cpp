#include "server/span.hpp"

#include <algorithm>

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "text/text.hpp"

namespace nowline::server {
namespace {

using protozero::pbf_tag_type;
using protozero::pbf_writer;

// The numbers of opentelemetry/proto/trace/v1/trace.proto.
namespace span_field {
constexpr pbf_tag_type trace_id = 1;
constexpr pbf_tag_type span_id = 2;
constexpr pbf_tag_type trace_state = 3;
constexpr pbf_tag_type parent_span_id = 4;
constexpr pbf_tag_type name = 5;
constexpr pbf_tag_type kind = 6;
constexpr pbf_tag_type start_time = 7;
constexpr pbf_tag_type end_time = 8;
constexpr pbf_tag_type attributes = 9;
constexpr pbf_tag_type events = 11;
constexpr pbf_tag_type status = 15;
}  // namespace span_field
constexpr int client_kind = 3;
constexpr int error_status = 2;

// A collector refuses a whole batch for one string that is not UTF-8.
std::string as_utf8(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' '; })
             ? std::string(text)
             : json::parse<std::string>(json_string(text));
}

/// Writes a repeated KeyValue. What is empty is left out.
class Attributes {
 public:
  Attributes(pbf_writer& owner, pbf_tag_type field) : owner_(owner), field_(field) {}

  void text(const char* key, std::string_view value) {
    if (!value.empty()) {
      add(key, [value](pbf_writer& any) { any.add_string(1, as_utf8(value)); });
    }
  }
  void flag(const char* key, bool value) {
    add(key, [value](pbf_writer& any) { any.add_bool(2, value); });
  }
  void number(const char* key, std::optional<std::int64_t> value) {
    if (value) {
      add(key, [&value](pbf_writer& any) { any.add_int64(3, *value); });
    }
  }
  template <class Texts>
  void list(const char* key, const Texts& values) {
    if (!values.empty()) {
      add(key, [&values](pbf_writer& any) {
        pbf_writer array(any, 5);
        for (const std::string& value : values) {
          pbf_writer(array, 1).add_string(1, as_utf8(value));
        }
      });
    }
  }

 private:
  template <class Write>
  void add(const char* key, const Write& write) {
    pbf_writer pair(owner_, field_);
    pair.add_string(1, key);
    pbf_writer any(pair, 2);
    write(any);
  }

  pbf_writer& owner_;
  pbf_tag_type field_;
};

struct Parent {
  std::string trace;
  std::string span;
  bool is_sampled = true;
};

// W3C Trace Context: VERSION-TRACE-SPAN-FLAGS, in hexadecimal.
std::optional<Parent> parent_in(std::string_view header) {
  const std::vector<std::string_view> fields = text::split(header, '-');
  const auto is_hex = [&fields](std::size_t index, std::size_t size) {
    return fields[index].size() == size &&
           fields[index].find_first_not_of("0123456789abcdef") == std::string_view::npos &&
           (size == 2 || fields[index].find_first_not_of('0') != std::string_view::npos);
  };
  if (fields.size() < 4 || !is_hex(0, 2) || !is_hex(1, 32) || !is_hex(2, 16) || !is_hex(3, 2)) {
    return std::nullopt;
  }
  const auto bytes = [&fields](std::size_t index) {
    return std::string(json::As<json::Bytes>::from(std::string(fields[index])));
  };
  return Parent{bytes(1), bytes(2), static_cast<unsigned char>(bytes(3).front()) % 2 == 1};
}

// By the id's last bytes, so that all who sample a trace by its id agree.
bool is_within(double ratio, std::string_view trace) {
  double share = 0;
  for (const char byte : std::views::reverse(trace.substr(trace.size() - 8).substr(0, 6))) {
    share = (share + static_cast<unsigned char>(byte)) / 256;
  }
  return share < ratio;
}

void describe_call(Attributes add, const SpanFacts& facts) {
  const audit::Record& record = facts.call.record();
  add.text("gen_ai.operation.name", facts.call.request().protocol->operation);
  add.text("gen_ai.provider.name", facts.provider);
  add.text("gen_ai.request.model", record.model);
  add.flag("gen_ai.request.stream", record.streamed);
  add.text("gen_ai.conversation.id", record.conversation.value_or(""));
  add.text("gen_ai.response.id", text::prefix(facts.call.reply_id(), 256));
  add.text("gen_ai.response.model", text::prefix(facts.call.answers().model, 256));
  std::vector<std::string> reasons;
  for (const conversation::Answer& answer : facts.call.answers().choices) {
    if (!answer.finish_reason.empty()) {
      reasons.emplace_back(text::prefix(answer.finish_reason, 64));
    }
  }
  add.list("gen_ai.response.finish_reasons", reasons);
  add.number("gen_ai.usage.input_tokens", record.input_tokens);
  add.number("gen_ai.usage.cache_read.input_tokens", record.cached_tokens);
  add.number("gen_ai.usage.output_tokens", record.output_tokens);
  add.number("http.response.status_code", record.status);
  if (facts.upstream != nullptr) {
    add.text("server.address", facts.upstream->host);
    add.number("server.port", text::integer(facts.upstream->port));
  }

  add.text("nowline.id", record.id);
  add.text("nowline.as_of", format_instant(record.as_of));
  add.text("nowline.time_zone",
           facts.call.request().knows_zone() ? record.time_zone.text : "unknown");
  add.text("nowline.profile", record.profile);
  add.text("nowline.verdict", record.verdict());
  add.text("nowline.check", record.check());
  const auto codes_of = [](const std::vector<shapes::Finding>& findings) {
    return std::views::transform(findings, &shapes::Finding::code);
  };
  add.list("nowline.findings", codes_of(record.findings));
  add.list("nowline.retried_findings", codes_of(record.retried_findings));
  add.list("nowline.withheld", record.withheld);
}

void add_finding(pbf_writer& span, const shapes::Finding& finding, std::uint64_t at) {
  pbf_writer event(span, span_field::events);
  event.add_fixed64(1, at);
  event.add_string(2, "nowline.finding");
  Attributes add(event, 3);
  add.text("nowline.finding.code", finding.code);
  add.text("nowline.finding.message", finding.message);
  add.text("nowline.finding.path", finding.path);
  add.text("gen_ai.tool.name", finding.tool);
}

}  // namespace

std::string encoded_span(const SpanFacts& facts, const Tracing& tracing) {
  const call::Request& request = facts.call.request();
  const audit::Record& record = facts.call.record();
  const std::optional<Parent> parent = parent_in(request.headers["traceparent"]);
  const auto own = Digest::of({record.id});
  const std::string trace = parent ? parent->trace : std::string(own.view());
  if (parent && tracing.follows_parent ? !parent->is_sampled : !is_within(tracing.ratio, trace)) {
    return {};
  }

  std::string bytes;
  pbf_writer span(bytes);
  span.add_bytes(span_field::trace_id, trace);
  span.add_bytes(span_field::span_id, std::string(own.first(8)));
  if (parent) {
    span.add_bytes(span_field::parent_span_id, parent->span);
    span.add_string(span_field::trace_state, as_utf8(request.headers["tracestate"]));
  }
  const std::string name = fmt::format("{} {}", request.protocol->operation, record.model);
  span.add_string(span_field::name, as_utf8(text::trim(name)));
  span.add_enum(span_field::kind, client_kind);
  const std::chrono::nanoseconds start = request.received_at.time_since_epoch();
  const auto end = static_cast<std::uint64_t>((start + facts.duration).count());
  span.add_fixed64(span_field::start_time, start.count());
  span.add_fixed64(span_field::end_time, end);

  describe_call({span, span_field::attributes}, facts);
  for (const shapes::Finding& finding : record.findings) {
    add_finding(span, finding, end);
  }
  if (const int status = record.status.value_or(0);
      status >= 400 || record.outcome == audit::Outcome::upstream_failed) {
    Attributes(span, span_field::attributes)
        .text("error.type", status >= 400 ? std::to_string(status) : "_OTHER");
    pbf_writer(span, span_field::status).add_enum(3, error_status);
  }
  return bytes;
}

std::string encoded_export(std::span<const std::string> spans, const Tracing& tracing) {
  std::string bytes;
  {
    pbf_writer request(bytes);
    pbf_writer of_resource(request, 1);
    {
      pbf_writer resource(of_resource, 1);
      for (const auto& [key, value] : tracing.resource) {
        Attributes(resource, 1).text(as_utf8(key).c_str(), value);
      }
    }
    pbf_writer of_scope(of_resource, 2);
    pbf_writer(of_scope, 1).add_string(1, "nowline");
    for (const std::string& span : spans) {
      of_scope.add_message(2, span);
    }
  }
  return bytes;
}

std::pair<std::int64_t, std::string> rejection_in(std::string_view response) try {
  using protozero::pbf_wire_type;
  std::pair<std::int64_t, std::string> rejection;
  for (protozero::pbf_reader whole(response.data(), response.size());
       whole.next(1, pbf_wire_type::length_delimited);) {
    for (protozero::pbf_reader part = whole.get_message(); part.next();) {
      if (part.tag_and_type() == protozero::tag_and_type(1, pbf_wire_type::varint)) {
        rejection.first = part.get_int64();
      } else if (part.tag_and_type() ==
                 protozero::tag_and_type(2, pbf_wire_type::length_delimited)) {
        rejection.second = part.get_string();
      } else {
        part.skip();
      }
    }
  }
  return rejection;
} catch (const protozero::exception&) {
  return {};  // Some collectors answer in JSON, whatever they were sent.
}

}  // namespace nowline::server
