#pragma once

#include "files/folder.hpp"
#include "files/history.hpp"
#include "ops/intake.hpp"

namespace nowline::files {

/// A file that is one document.
struct Page {
  enum class State { dated, undated, draft, empty };

  State state = State::dated;
  /// As `ingest` takes a document, but with an id only if the page gives one.
  Json fields;
  retrieval::PassageDetails details;
};

/// Throws Error.
Page read_page(const Entry& entry, const DefaultDates& defaults, ops::Intake& intake);
/// The same for what a file holds, or was converted to.
Page page_of(std::string_view content, const Entry& entry,
             const std::optional<FoundDate>& by_default, ops::Intake& intake);

}  // namespace nowline::files
