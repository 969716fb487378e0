#pragma once

#include "cli/arguments.hpp"

// The retrieval commands that read files. Each gives the exit status.
namespace nowline::cli {

int ingest_files(ops::Service& service, Arguments& arguments);
int train_router(ops::Service& service, Arguments& arguments);

}  // namespace nowline::cli
