#include "ops/operation.hpp"

#include "settings/policies.hpp"
#include "text/text.hpp"

namespace nowline::ops {

Context Context::of(Service& service, const Given& given, const Caller& caller) {
  const Settings& settings = service.settings;
  const Instant received_at = service.clock.now();
  Context context{
      service,
      received_at,
      {given.as_of ? parse_instant(*given.as_of) : settings.now.value_or(received_at),
       given.time_zone ? Zone::parse(*given.time_zone) : settings.zone.value_or(Zone::utc())},
      settings.policy};
  context.caller = caller;
  if (!given.time_zone) {
    context.zone_from = settings.zone ? audit::ZoneSource::setting : audit::ZoneSource::unknown;
  }
  if (given.locale) {
    context.policy.locale = Locale::parse(*given.locale);
  }
  if (given.policy) {
    context.terms = apply_policy(context.policy, *given.policy);
  }
  return context;
}

void Result::end_json(const Context& context, bool has_own_id) {
  json::write_fields(json, Stated::of(context.time));
  json += context.id && !has_own_id ? R"(,"id":)" + json::text_of(context.id) + '}' : "}";
}

std::vector<json::Schema> Operation::with_given(std::vector<json::Schema> own) {
  std::ranges::move(json::schema_of<Given>().fields, std::back_inserter(own));
  return own;
}

Context Operation::context_of(Service& service, JsonValue request, const Caller& caller) const {
  json::require_fields(name, request, parameters, {"id", "op"});
  Given given;
  json::read(request, given);
  Context context = Context::of(service, given, caller);
  json::read(request["id"], context.id);
  return context;
}

double within(std::string_view field, double number, double least, double most) {
  if (number < least || number > most) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("The field \"{}\" must be from {} to {}.", field, least, most));
  }
  return number;
}

Reading reading_of(std::string_view field, std::string_view text, const Context& context) {
  const Resolution resolution = resolve(text, context.time, context.policy);
  if (!resolution.reading) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("The {} {} is not one range of dates. {}", field, text::quoted(text),
                            resolution.reason));
  }
  return *resolution.reading;
}

std::string error_text(const std::exception& error, std::string_view where) {
  const auto* ours = dynamic_cast<const Error*>(&error);
  const auto* pointed = dynamic_cast<const ErrorWithFindings*>(&error);
  return json::text_of(
      Failure{{std::string(ours != nullptr ? name_of(ours->code()) : "internal_error"),
               fmt::format("{}{}", where, error.what()),
               pointed != nullptr ? pointed->findings : std::vector<json::Object>()}});
}

std::string error_text(std::string_view code, std::string_view message) {
  return json::text_of(Failure{{std::string(code), std::string(message)}});
}

}  // namespace nowline::ops
