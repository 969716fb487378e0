#include "files/history.hpp"

#include <sys/stat.h>

#include "files/program.hpp"
#include "text/text.hpp"

namespace nowline::files {

DefaultDates::DefaultDates(std::string choice, const std::filesystem::path& root,
                           const ops::Context& context)
    : choice_(std::move(choice)),
      folder_(is_directory(root) ? absolute(root) : absolute(root).parent_path()) {
  with_place("--default-date is git, mtime or a date", [&] {
    if (choice_ == "git") {
      read_commits();
    } else if (!choice_.empty() && choice_ != "mtime") {
      retrieval::read_time(choice_, false, context.time, context.policy);
    }
  });
}

void DefaultDates::read_commits() {
  if (output_of({"git", "-C", folder_, "rev-parse", "--is-shallow-repository"}, "git")
          .starts_with("true")) {
    throw Error(
        ErrorCode::invalid_request,
        "In a shallow clone, old files all have one date. Run git fetch --unshallow first.");
  }
  // No path begins with a slash.
  const std::string log = output_of({"git", "-C", folder_, "log", "--no-show-signature",
                                     "--format=/%aI", "--name-only", "--relative", "-z", "--", "."},
                                    "git");
  std::string_view date;
  for (const std::string_view entry : text::split(log, '\0')) {
    if (entry.starts_with('/')) {
      date = entry.substr(1);
    } else {
      last_commits_.emplace(entry, date);
    }
  }
}

std::optional<FoundDate> DefaultDates::of(const std::filesystem::path& file) const {
  if (choice_ == "git") {
    const auto commit = last_commits_.find(absolute(file).lexically_relative(folder_).native());
    return commit == last_commits_.end() ? std::nullopt
                                         : std::optional(FoundDate{commit->second, "git"});
  }
  if (struct stat facts{}; choice_ == "mtime" && stat(file.c_str(), &facts) == 0) {
    return FoundDate{format_instant(Instant(std::chrono::seconds(facts.st_mtime))),
                     "modification time"};
  }
  return choice_.empty() ? std::nullopt : std::optional(FoundDate{choice_, "default"});
}

}  // namespace nowline::files
