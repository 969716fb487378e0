#pragma once

#include <map>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "nowline/locale.hpp"
#include "nowline/resolution.hpp"
#include "nowline/zone.hpp"

namespace nowline::prompt {

/// The sentences of one language, from data/prompt.
class Wording {
 public:
  static const Wording& english();
  static const Wording& chinese();

  /// The locale's language or, with no locale, that of the text.
  static const Wording& of(const Locale& locale, std::string_view text);

  template <class... Values>
  std::string say(std::string_view key, const Values&... values) const {
    return fmt::vformat(sentences_.at(key), fmt::make_format_args(values...));
  }

  std::string_view weekday(Weekday weekday) const;

  /// "2026-03-23 Mon", and ranges of such.
  std::string day(Date date) const;
  std::string range(const DateRange& range) const;
  std::string reading(const Reading& reading, const Zone& zone) const;

 private:
  explicit Wording(std::string_view file);

  std::string ends(const std::string& start, const std::string& end) const;

  std::map<std::string_view, std::string_view> sentences_;
  std::vector<std::string_view> weekdays_;
  std::vector<std::string_view> short_weekdays_;
};

}  // namespace nowline::prompt
