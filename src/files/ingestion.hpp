#pragma once

#include <functional>

#include "ops/collections.hpp"

namespace nowline::files {

/// What `ingest` gives for files.
struct Ingested : ops::Ingest::Result {
  struct Left {
    std::string file;
    /// draft, no_text, other_type, undated, needs_program or refused.
    std::string_view reason;
    std::string message;
    NOWLINE_FIELDS(file, reason, message)
  };

  /// Those that should have been stored.
  std::vector<Left> failures;
  std::vector<Left> skipped;
  std::vector<std::string> removed;
  /// Those that `sync` left, since nothing shows where they came from.
  json::IfAny<std::vector<std::string>> of_unknown_path;
  /// How many pages have their created_at from each source.
  json::Map<std::size_t> dated_by;
  bool dry_run = false;
  NOWLINE_FIELDS_AFTER(ops::Ingest::Result, failures, skipped, removed, of_unknown_path, dated_by,
                       dry_run)
};

struct Ingestion {
  std::vector<std::string> paths;
  /// Removes the documents that came from these paths and are no longer there.
  bool sync = false;
  /// For pages with no date: "git", "mtime" or a date.
  std::string default_date;

  /// Is told of a step of the work, such as "files read".
  std::function<void(std::string_view step, std::size_t done, std::size_t all)> on_progress;
  std::function<void(const Ingested::Left&)> on_left_out;

  /// Each file is stored whole or not at all. Throws Error if none can be.
  Ingested run(const ops::Ingest& request, const ops::Context& context) const;
};

}  // namespace nowline::files
