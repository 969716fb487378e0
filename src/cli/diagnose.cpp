#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/print.hpp"
#include "files/text_file.hpp"
#include "language/language.hpp"
#include "ops/records.hpp"
#include "text/text.hpp"

namespace nowline::cli {
namespace {

constexpr std::string_view prompt_extensions =
    "txt md prompt prompty j2 jinja jinja2 tmpl tpl hbs mustache yaml yml json toml py js mjs cjs "
    "ts jsx tsx";

std::size_t end_of_string(std::string_view code, std::size_t begin, std::string_view quote) {
  std::size_t position = begin;
  while (position < code.size() && !code.substr(position).starts_with(quote) &&
         (code[position] != '\n' || quote.size() == 3 || quote == "`")) {
    position += code[position] == '\\' ? 2 : 1;
  }
  return std::min(position, code.size());
}

// A program with a space for each character that is not in a string of several words, so that its
// prompts keep their lines and columns.
std::string only_prompts(std::string_view code, bool python) {
  std::string prompts;
  const auto blank = [&](std::string_view part) {
    for (const char byte : part) {
      prompts.append(text::starts_character(byte) ? 1 : 0, byte == '\n' ? byte : ' ');
    }
  };
  while (!code.empty()) {
    std::size_t size = 1;
    if (code.starts_with(python ? "#" : "//")) {
      size = code.find('\n');
    } else if (!python && code.starts_with("/*")) {
      size = code.find("*/");
    } else if (code[0] == '"' || code[0] == '\'' || code[0] == '`') {
      const std::string_view quote =
          code.substr(0, python && code.starts_with(std::string(3, code[0])) ? 3 : 1);
      const std::string_view string =
          code.substr(quote.size(), end_of_string(code, quote.size(), quote) - quote.size());
      if (std::ranges::count(string, ' ') >= 2 || &Language::of({}, string) != &Language::usual()) {
        blank(quote);
        prompts += string;
        code.remove_prefix(quote.size() + string.size());
        size = quote.size();
      } else {
        size = string.size() + 2 * quote.size();
      }
    }
    blank(code.substr(0, size));
    code.remove_prefix(std::min(size, code.size()));
  }
  return prompts;
}

std::string prompt_in(const std::filesystem::path& file) {
  const std::string extension = files::extension_of(file);
  const bool is_code = extension == "py" ||
                       (extension.find("js") != std::string::npos && extension != "json") ||
                       extension.starts_with("ts");
  return is_code ? only_prompts(files::read_text(file), extension == "py") : files::read_text(file);
}

}  // namespace

// Page by page, as JSON Lines, so that a log of any size can be exported. A limit of 0 is none.
int list_records(ops::Service& service, Arguments& arguments) {
  constexpr std::int64_t page = 1000;
  ops::Context context = ops::Context::of(service);
  auto request = request_of<ops::Audit>(arguments);
  std::int64_t left =
      request.limit == 0 ? std::numeric_limits<std::int64_t>::max() : request.limit.value_or(50);
  while (left > 0) {
    request.limit = std::min(left, page);
    const ops::Audit::Result result = request.run(context);
    left = result.next ? left - std::ssize(result.records) : 0;
    if (!arguments.json && (!result.records.empty() || !request.before)) {
      show(ops::Result::of(result, context), arguments);
    }
    for (const audit::Record& record : result.records) {
      if (arguments.json || !request.id.empty()) {
        fmt::print("{}\n", arguments.json ? json::text_of(record) : record.note);
      }
    }
    request.before = result.next;
  }
  return 0;
}

int lint_files(ops::Service& service, Arguments& arguments) {
  const auto is_prompt = [](const std::filesystem::path& one) {
    return is_directory(one) || files::has_extension(one, prompt_extensions);
  };
  if (arguments.paths.size() == 1 && arguments.paths[0].find(' ') != std::string::npos &&
      arguments.paths[0].find('/') == std::string::npos) {
    if (std::error_code error; !std::filesystem::exists(arguments.paths[0], error)) {
      arguments.fields["text"] = std::exchange(arguments.paths, {})[0];
    }
  }
  if (arguments.paths.empty()) {
    return run_and_show(service, "lint", arguments);
  }

  arguments.fields["text"] = "";
  ops::Context context = ops::Context::of(service);
  auto request = request_of<ops::Lint>(arguments);
  request.run(context);  // A bad option is no fault of a file's.

  LintedFiles all;
  for (const std::string& path : arguments.paths) {
    for (const std::filesystem::path& file : files::files_at(path, is_prompt)) {
      try {
        request.text = prompt_in(file) + '\n';
        for (const ops::Lint::Finding& finding : request.run(context).findings) {
          all.findings.push_back({finding, file});
        }
      } catch (const Error& error) {
        fmt::print(stderr, "nowline: {}: {}\n", file.string(), error.what());
        all.unreadable.push_back(file);
      }
    }
  }
  all.ok = all.findings.empty() && all.unreadable.empty();
  const int status = show(ops::Result::of(all, context), arguments);
  return all.unreadable.empty() ? status : 2;
}

int inspect_files(ops::Service& service, Arguments& arguments) {
  if (arguments.paths.size() > 2) {
    throw Error(ErrorCode::invalid_request, "inspect takes one file, or two requests to compare.");
  }
  if (arguments.paths.empty() && !arguments.fields.contains("id") &&
      !arguments.fields.contains("input")) {
    arguments.paths = {"-"};
  }
  for (const std::string& path : arguments.paths) {
    arguments.fields[&path == arguments.paths.data() ? "input" : "next"] =
        with_place(path, [&path] { return files::read_text(path); });
  }
  return run_and_show(service, "inspect", arguments);
}

}  // namespace nowline::cli
