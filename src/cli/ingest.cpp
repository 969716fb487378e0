#include <fmt/format.h>
#include <unistd.h>

#include "cli/arguments.hpp"
#include "files/ingestion.hpp"

namespace nowline::cli {
namespace {

/// A bar on a terminal, and a line now and then in a log.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(std::string_view step, std::size_t done, std::size_t all) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) {
      return;
    }
    next_ = now + std::chrono::milliseconds(is_terminal_ ? 100 : 5000);
    constexpr std::size_t width = 30;
    clear();
    fmt::print(stderr, "[{:<{}}] {}/{} {}{}", std::string(width * done / all, '#'), width, done,
               all, step, is_terminal_ ? "" : "\n");
  }

  void clear() const { (void)std::fputs(is_terminal_ ? "\r\x1b[K" : "", stderr); }

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  std::chrono::steady_clock::time_point next_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(is_terminal_ ? 0 : 5);
};

files::Ingested ingest(const ops::Context& context, Arguments& arguments) {
  Progress progress;
  const files::Ingestion job{
      arguments.paths.empty() ? std::vector<std::string>{"-"} : arguments.paths,
      arguments.fields.contains("sync"), arguments.fields["default_date"],
      std::bind_front(&Progress::show, &progress), [&progress](const files::Ingested::Left& one) {
        progress.clear();
        fmt::print(stderr, "{}: {}\n", one.file, one.message);
      }};
  arguments.fields["documents"] = "[]";
  return job.run(request_of<ops::Ingest>(arguments), context);
}

}  // namespace

int ingest_files(ops::Service& service, Arguments& arguments) {
  if (arguments.fields.contains("documents")) {
    return run_and_show(service, "ingest", arguments);
  }
  const ops::Context context = ops::Context::of(service);
  const files::Ingested result = ingest(context, arguments);
  show(ops::Result::of(result, context), arguments);
  return result.failures.empty() ? 0 : 2;
}

}  // namespace nowline::cli
