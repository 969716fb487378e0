#include "memory/variables.hpp"

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline::memory {

Lifetime Lifetime::parse(std::string_view text) {
  const std::string word = text::lower(text::trim(text));
  if (word == "day" || word == "lasting") {
    return {word == "day" ? Kind::day : Kind::lasting};
  }

  // Months and years have no one length, so they count as their average.
  static const std::map<std::string_view, double> seconds_in = {
      {"second", 1},    {"minute", 60},     {"hour", 3600},    {"day", 86400},
      {"week", 604800}, {"month", 2629746}, {"year", 31556952}};
  double seconds = 0;
  for (const auto& [count, unit] : resolve(text, {Instant(), Zone::utc()}).duration) {
    seconds += seconds_in.contains(unit) ? count * seconds_in.at(unit) : 0;
  }
  if (seconds < 1 || seconds > 100 * seconds_in.at("year")) {
    throw Error(
        ErrorCode::invalid_setting,
        text::quoted(text) +
            R"( is not a lifetime. Write "day", "lasting", or a duration such as "2 hours".)");
  }
  return {Kind::duration, std::chrono::seconds(static_cast<std::int64_t>(seconds))};
}

std::string Lifetime::spelling() const {
  if (kind == Kind::duration) {
    return fmt::format("{} seconds", duration.count());
  }
  return kind == Kind::day ? "day" : "lasting";
}

bool Variable::is_stale(const TimeContext& context) const {
  if (lifetime.kind == Lifetime::Kind::duration) {
    return context.as_of() >= updated_at + lifetime.duration;
  }
  return lifetime.kind == Lifetime::Kind::day &&
         context.zone().at(updated_at).date != context.today();
}

}  // namespace nowline::memory
