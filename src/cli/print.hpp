#pragma once

#include "ops/prompts.hpp"

namespace nowline::cli {

/// What `lint` gives for files.
struct LintedFiles {
  struct Finding : ops::Lint::Finding {
    std::string file;
    NOWLINE_FIELDS_AFTER(ops::Lint::Finding, file)
  };

  bool ok = true;
  std::vector<Finding> findings;
  std::vector<std::string> unreadable;
  NOWLINE_FIELDS(ok, findings, unreadable)
};

/// An operation's result as a person would want to read it.
std::string for_a_person(const ops::Result& result);

}  // namespace nowline::cli
