#pragma once

#include <string>
#include <string_view>

#include <fmt/core.h>

#include "nowline/resolution.hpp"
#include "nowline/zone.hpp"
#include "text/word_lists.hpp"

namespace nowline {

/// The sentences of one language, from data/language.
class Wording {
 public:
  explicit Wording(std::string_view file) : sentences_(word_lists_in(file)) {}

  const std::vector<std::string>& list(std::string_view key) const {
    return words_in(sentences_, key);
  }
  template <class... Values>
  std::string say(std::string_view key, const Values&... values) const {
    return fmt::vformat(list(key).front(), fmt::make_format_args(values...));
  }

  std::string_view weekday(Weekday weekday) const;

  /// "2026-03-23 Mon", and ranges of such.
  std::string day(Date date) const;
  std::string range(const DateRange& range) const;
  std::string reading(const Reading& reading, const Zone& zone) const;

 private:
  std::string ends(const std::string& start, const std::string& end) const;

  WordLists sentences_;
};

}  // namespace nowline
