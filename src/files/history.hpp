#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "files/page_dates.hpp"

namespace nowline::files {

/// The dates that a user has chosen for pages with none of their own.
class DefaultDates {
 public:
  /// `choice` is "git", "mtime" or a date. Throws Error if it cannot serve for what is at `root`.
  DefaultDates(std::string choice, const std::filesystem::path& root, const ops::Context& context);

  std::optional<FoundDate> of(const std::filesystem::path& file) const;

 private:
  void read_commits();

  std::string choice_;
  std::filesystem::path folder_;
  /// By path within that folder.
  std::map<std::string, std::string, std::less<>> last_commits_;
};

}  // namespace nowline::files
