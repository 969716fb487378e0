#include "nowline/engine.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include <fmt/format.h>

#include "adapters/local_call.hpp"
#include "adapters/operations.hpp"
#include "text/text.hpp"

namespace nowline {
namespace {

Settings settings_from(std::multimap<std::string, std::string> given) {
  const auto config = given.extract("config");
  if (auto zone = given.extract("time_zone")) {
    given.emplace("tz", zone.mapped());
  }
  for (const auto& [key, value] : given) {
    if (std::ranges::find(all_settings(), key, &Setting::key) == all_settings().end()) {
      throw Error(
          ErrorCode::invalid_setting,
          fmt::format("There is no setting {}. docs/settings.md lists them.", text::quoted(key)));
    }
  }
  Settings settings = load_settings(config ? std::optional(config.mapped()) : std::nullopt, given);
  // In process, the caller is the operator.
  settings.allow_as_of = true;
  return settings;
}

}  // namespace

struct Engine::State {
  State(Settings settings, std::shared_ptr<const Clock> source)
      : clock(std::move(source)), usual(std::move(settings), *clock) {}

  std::shared_ptr<const Clock> clock;
  ops::Service usual;
  ops::Service& service = usual.known_tenant(usual.settings.acting_tenant);
};

Engine::Engine(std::multimap<std::string, std::string> settings, std::shared_ptr<const Clock> clock)
    : state_(std::make_shared<State>(settings_from(std::move(settings)), std::move(clock))) {}

std::string Engine::run(std::string_view operation, std::string_view request) const {
  try {
    return adapters::run(state_->service, request, operation).json;
  } catch (const std::exception& error) {
    return ops::error_text(error);
  }
}

std::unique_ptr<ModelCall> Engine::begin(std::string_view path, Headers headers,
                                         std::string body) const {
  return adapters::begin_local_call({state_, &state_->service}, path, std::move(headers),
                                    std::move(body));
}

}  // namespace nowline
