#include "server/tracing.hpp"

#include <algorithm>
#include <cstdlib>

#include "http/post.hpp"
#include "json/view.hpp"
#include "net/url.hpp"
#include "text/place.hpp"
#include "text/text.hpp"

namespace nowline::server {
namespace {

struct Variable {
  explicit Variable(std::string own) : name(std::move(own)) {
    const char* given = std::getenv(name.c_str());
    value = text::trim(given == nullptr ? "" : given);
  }

  [[noreturn]] void refuse(std::string_view advice) const {
    throw Error(ErrorCode::invalid_setting,
                fmt::format("{} is {}. {}", name, text::quoted(value), advice));
  }

  std::int64_t count_or(std::int64_t usual) const {
    const auto count = value.empty() ? usual : text::integer(value).value_or(-1);
    if (count < 0) {
      refuse("Give a whole number.");
    }
    return count == 0 ? usual : count;
  }

  std::string name;
  std::string value;
};

// That for traces comes before that for all signals.
Variable of_exporter(const std::string& key) {
  Variable own("OTEL_EXPORTER_OTLP_TRACES_" + key);
  return own.value.empty() ? Variable("OTEL_EXPORTER_OTLP_" + key) : own;
}

http::Headers pairs_in(std::string_view list) {
  http::Headers pairs;
  for (const std::string_view pair : text::split(list, ',')) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos) {
      // It is not quoted, since it may hold a key.
      throw Error(ErrorCode::invalid_setting, "Write each as NAME=VALUE, with commas between.");
    }
    pairs.emplace_back(text::trim(pair.substr(0, equals)),
                       net::percent_decoded(text::trim(pair.substr(equals + 1))));
  }
  return pairs;
}

std::string url_under(std::string_view base) {
  constexpr std::string_view path = "/v1/traces";
  return base.empty() || base.ends_with(path) ? std::string(base) : http::joined(base, path);
}

// Empty if they ask for no spans.
std::string url_in_variables() {
  const Variable exporters("OTEL_TRACES_EXPORTER");
  if (text::lower(Variable("OTEL_SDK_DISABLED").value) == "true" ||
      text::lower(exporters.value) == "none") {
    return {};
  }
  constexpr std::string_view way_out =
      "Or set otlp_endpoint, or OTEL_SDK_DISABLED=true for no spans.";
  if (!exporters.value.empty() && text::lower(exporters.value).find("otlp") == std::string::npos) {
    exporters.refuse(fmt::format("nowline has only otlp. {}", way_out));
  }
  if (const Variable protocol = of_exporter("PROTOCOL");
      !protocol.value.empty() && text::lower(protocol.value) != "http/protobuf") {
    protocol.refuse(fmt::format(
        "nowline speaks only http/protobuf, which collectors take on port 4318. {}", way_out));
  }

  const Variable endpoint = of_exporter("ENDPOINT");
  if (endpoint.value.empty()) {
    return exporters.value.empty() ? "" : url_under("http://localhost:4318");
  }
  return endpoint.name.find("TRACES") != std::string::npos ? endpoint.value
                                                           : url_under(endpoint.value);
}

void read_sampler(Tracing& tracing) {
  const Variable sampler("OTEL_TRACES_SAMPLER");
  const std::string name = text::lower(sampler.value);
  tracing.follows_parent = name.empty() || name.starts_with("parentbased_");
  if (name.ends_with("always_off")) {
    tracing.ratio = 0;
  } else if (name.ends_with("traceidratio")) {
    const Variable share("OTEL_TRACES_SAMPLER_ARG");
    tracing.ratio =
        share.value.empty() ? 1 : JsonDocument(share.value).value().number().value_or(-1);
    if (tracing.ratio < 0 || tracing.ratio > 1) {
      share.refuse("Give a number from 0 to 1.");
    }
  } else if (!name.empty() && !name.ends_with("always_on")) {
    sampler.refuse("Give always_on, always_off or traceidratio, with or without parentbased_.");
  }
}

void read_resource(Tracing& tracing) {
  tracing.resource = {{"service.name", "nowline"}, {"service.version", NOWLINE_VERSION}};
  const Variable attributes("OTEL_RESOURCE_ATTRIBUTES");
  for (const auto& [key, value] :
       with_place(attributes.name, [&] { return pairs_in(attributes.value); })) {
    tracing.resource[key] = value;
  }
  if (const Variable service("OTEL_SERVICE_NAME"); !service.value.empty()) {
    tracing.resource["service.name"] = service.value;
  }
}

}  // namespace

std::optional<Tracing> Tracing::of(const Settings& settings) {
  Tracing tracing{settings.otlp_endpoint.empty() ? url_in_variables()
                                                 : url_under(settings.otlp_endpoint)};
  if (tracing.url.empty()) {
    return std::nullopt;
  }
  net::Url::parse(tracing.url, "The OpenTelemetry endpoint");

  const Variable headers = of_exporter("HEADERS");
  const bool has_own = !settings.otlp_headers.empty();
  tracing.headers = with_place(has_own ? "otlp_headers" : headers.name, [&] {
    return pairs_in(has_own ? settings.otlp_headers : headers.value);
  });
  const Variable authority = of_exporter("CERTIFICATE");
  tracing.ca_file = authority.value.empty() ? settings.ca_file : authority.value;
  if (const Variable own = of_exporter("CLIENT_CERTIFICATE"); !own.value.empty()) {
    own.refuse(
        "nowline shows no certificate of its own. Send its spans through a local collector.");
  }
  const Variable compression = of_exporter("COMPRESSION");
  tracing.compresses = text::lower(compression.value) == "gzip";
  if (!tracing.compresses && !compression.value.empty() &&
      text::lower(compression.value) != "none") {
    compression.refuse("Give gzip or none.");
  }

  tracing.timeout = std::chrono::milliseconds(of_exporter("TIMEOUT").count_or(10'000));
  tracing.delay = std::chrono::milliseconds(Variable("OTEL_BSP_SCHEDULE_DELAY").count_or(500));
  tracing.most_waiting = Variable("OTEL_BSP_MAX_QUEUE_SIZE").count_or(8192);
  tracing.most_at_once = Variable("OTEL_BSP_MAX_EXPORT_BATCH_SIZE").count_or(512);
  read_sampler(tracing);
  read_resource(tracing);
  return tracing;
}

}  // namespace nowline::server
