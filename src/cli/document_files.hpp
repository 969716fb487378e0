#pragma once

#include <filesystem>
#include <functional>

#include "ops/collections.hpp"

namespace nowline::cli {

constexpr std::string_view document_extensions = "jsonl ndjson csv tsv md markdown txt";

/// Adds a file's documents, each with its line. `id` is that of a file which is one document.
/// Throws Error if the file as a whole cannot be read.
void read_documents(const std::filesystem::path& file, const std::string& id, ops::Intake& ingest);

/// Calls `read` with each line that is not blank, and its number. One that is not JSON comes
/// as a discarded value.
void each_json_line(std::string_view text,
                    const std::function<void(const Json&, std::size_t line)>& read);

}  // namespace nowline::cli
