#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "nowline/zone.hpp"

namespace nowline::discourse {

/// The zone that an application plainly labels as its user's: "The user's time zone is …" in the
/// system prompt, or a field of an agent's environment block. Of such blocks the last counts, and
/// among a person's texts only one that is the whole text. Nothing if the labels disagree.
std::optional<Zone> labelled_zone(std::span<const std::string_view> system,
                                  std::span<const std::string_view> environments);

/// Whether a message in a person's place is a coding agent's account of its machine.
bool is_environment(std::string_view text);

}  // namespace nowline::discourse
