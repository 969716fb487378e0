#include <fmt/format.h>

#include "cli/arguments.hpp"
#include "files/text_file.hpp"

namespace nowline::cli {

int train_router(ops::Service& /*service*/, Arguments& arguments) {
  const Json recall = parse_json(arguments.fields["recall"]);
  if (!recall.is_number() || recall < 0.5 || recall > 1) {
    throw Error(ErrorCode::invalid_request,
                "The recall must be a number from 0.5 to 1, such as 0.95.");
  }
  std::vector<retrieval::LabelledQuestion> questions;
  files::each_json_line(
      files::read_text(arguments.fields["questions"]), [&](const Json& row, std::size_t line) {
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
  files::write_text(arguments.fields["output"], model);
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
