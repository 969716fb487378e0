#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/document_files.hpp"
#include "cli/files.hpp"
#include "cli/print.hpp"
#include "json/tree.hpp"
#include "settings/values.hpp"

namespace nowline::cli {

int ingest_files(ops::Service& service, Arguments& arguments) {
  if (arguments.fields.contains("documents")) {
    return run_and_show(service, "ingest", arguments);
  }
  arguments.fields["documents"] = "[]";
  std::vector<std::pair<std::filesystem::path, std::string>> files;
  for (const std::filesystem::path path :
       arguments.paths.empty() ? std::vector<std::string>{"-"} : arguments.paths) {
    for (const std::filesystem::path& file : files_at(path, document_extensions)) {
      files.emplace_back(file, file == path ? file.filename() : file.lexically_relative(path));
    }
  }
  if (files.empty()) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("There is no file there with one of these extensions: {}.",
                            document_extensions));
  }

  const auto request = request_of<ops::Ingest>(arguments);
  const ops::Context context = ops::Context::of(service);
  IngestedFiles all;
  std::size_t done = 0;
  for (const auto& file : files) {
    const std::string progress =
        fmt::format("[{}/{}] {}", ++done, files.size(), file.first.string());
    try {
      ops::Intake intake(request, context);
      read_documents(file.first, file.second, intake);
      const auto [stored, collection] = intake.store([&](std::size_t embedded, std::size_t chunks) {
        fmt::print(stderr, "{}: {} of {} chunks embedded\n", progress, embedded, chunks);
      });
      all.stored += stored;
      all.collection = collection;
      fmt::print(stderr, "{}: {} stored\n", progress, stored);
    } catch (const Error& error) {
      if (files.size() == 1 || error.code() == ErrorCode::store_failed ||
          error.code() == ErrorCode::upstream_failed) {
        fmt::print(stderr, "{}: failed\n", progress);
        throw;
      }
      fmt::print(stderr, "{}: {}\n", progress, error.what());
      all.failures.push_back({file.first, error.what()});
    }
  }

  if (all.failures.size() == files.size()) {
    throw ops::ErrorWithFindings(ErrorCode::invalid_document, "No file could be stored.",
                                 all.failures);
  }
  show(ops::Result::of(all, context), arguments);
  return all.failures.empty() ? 0 : 2;
}

int train_router(ops::Service& /*service*/, Arguments& arguments) {
  const Json recall = parse_json(arguments.fields["recall"]);
  if (!recall.is_number() || recall < 0.5 || recall > 1) {
    throw Error(ErrorCode::invalid_request,
                "The recall must be a number from 0.5 to 1, such as 0.95.");
  }
  std::vector<retrieval::LabelledQuestion> questions;
  each_json_line(read_text(arguments.fields["questions"]), [&](const Json& row, std::size_t line) {
    if (!row.is_object() || !row.value("text", Json()).is_string() ||
        !row.value("time_dependent", Json()).is_boolean()) {
      throw Error(
          ErrorCode::invalid_request,
          fmt::format(
              R"(Line {} must be like {{"text": "who is the mayor", "time_dependent": true}}.)",
              line));
    }
    questions.push_back({row["text"], row["time_dependent"]});
  });

  retrieval::RouterModel::Estimate estimate;
  const std::string model = retrieval::RouterModel::fit(questions, recall, estimate).text();
  write_text(arguments.fields["output"], model);
  if (arguments.json) {
    fmt::print("{}\n", to_text({{"questions", questions.size()},
                                {"recall", estimate.recall},
                                {"saved", estimate.saved}}));
  } else {
    fmt::print(
        "Cross-validated on {} questions: {:.1f}% recall, {:.1f}% of calls saved.\nUse it with "
        "--router calibrated --router-file {}\n",
        questions.size(), 100 * estimate.recall, 100 * estimate.saved, arguments.fields["output"]);
  }
  return 0;
}

}  // namespace nowline::cli
