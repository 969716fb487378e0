#pragma once

#include <string>
#include <string_view>

namespace nowline {

/// The user's language and region. Both are empty when unknown. It decides the order of 03/04/2026,
/// the holidays, and the language that we write in. A text that is too short to show its language
/// is read in this one.
struct Locale {
  std::string language;  ///< "zh"
  std::string region;    ///< "CN"

  /// Reads "zh-CN", "zh-Hans-CN", "en_GB.UTF-8" or "en". Throws Error otherwise.
  static Locale parse(std::string_view tag);

  std::string tag() const { return region.empty() ? language : language + "-" + region; }
};

}  // namespace nowline
