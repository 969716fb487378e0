#include "discourse/shapes.hpp"

#include <array>

namespace nowline::shapes {

std::string_view name_of(Origin origin) {
  return std::array{"now", "frame", "mention", "unknown"}.at(static_cast<std::size_t>(origin));
}

std::optional<CountsFrom> counts_from(const discourse::Fact& fact, Date said, const Zone& zone) {
  const discourse::Footing& footing = fact.footing;
  if (footing.link == discourse::Link::unknown) {
    return CountsFrom{Origin::unknown};
  }
  if (fact.source) {
    return CountsFrom{Origin::mention,
                      footing.earlier ? footing.earlier->range.start : std::nullopt, fact.source};
  }
  if (!fact.relative && !fact.schedule) {
    return std::nullopt;
  }
  return footing.written_at ? CountsFrom{Origin::frame, zone.at(*footing.written_at).date}
                            : CountsFrom{Origin::now, said};
}

Fact of(const discourse::Fact& fact, Date said, const Zone& zone) {
  const discourse::Footing& footing = fact.footing;
  Fact shape{{of(static_cast<const nowline::Resolution&>(fact), zone), fact.span},
             fact.message,
             fact.frame,
             fact.role,
             counts_from(fact, said, zone)};
  shape.direction =
      footing.direction == Prefer::none ? std::nullopt : std::optional(footing.direction);
  shape.accepted = fact.is_accepted ? std::optional(true) : std::nullopt;
  shape.no_line = fact.omission;
  return shape;
}

Footing Footing::of(const discourse::Footing& footing, const Zone& zone) {
  return {footing.direction, footing.strength, footing.link,
          footing.earlier ? std::optional(shapes::of(*footing.earlier, zone)) : std::nullopt,
          footing.written_at};
}

discourse::Footing Footing::value() const {
  const auto instant = [](const std::optional<ZonedTime>& time) {
    return time ? std::optional(parse_instant(time->text)) : std::nullopt;
  };
  discourse::Footing footing{direction, strength, link, std::nullopt, written_at};
  if (earlier) {
    footing.earlier = {earlier->kind,
                       earlier->grain,
                       earlier->range,
                       {instant(earlier->instants.from), instant(earlier->instants.until)}};
  }
  return footing;
}

}  // namespace nowline::shapes
