#include "cli/diagnose.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/files.hpp"
#include "language/language.hpp"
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
  const std::string extension = extension_of(file);
  const bool is_code = extension == "py" ||
                       (extension.find("js") != std::string::npos && extension != "json") ||
                       extension.starts_with("ts");
  return is_code ? only_prompts(read_text(file), extension == "py") : read_text(file);
}

}  // namespace

int lint_files(ops::Service& service, Arguments& arguments) {
  if (arguments.paths.size() == 1 && arguments.paths[0].find(' ') != std::string::npos &&
      arguments.paths[0].find('/') == std::string::npos) {
    if (std::error_code error; !std::filesystem::exists(arguments.paths[0], error)) {
      arguments.fields["text"] = std::exchange(arguments.paths, {})[0];
    }
  }
  if (arguments.paths.empty()) {
    return show("lint", run_operation(service, "lint", arguments), arguments);
  }

  arguments.fields["text"] = "";
  ops::Result all = run_operation(service, "lint", arguments);
  all.fields["unreadable"] = Json::array();
  for (const std::string& path : arguments.paths) {
    for (const std::filesystem::path& file : files_at(path, prompt_extensions)) {
      try {
        arguments.fields["text"] = prompt_in(file) + '\n';
        ops::Result result = run_operation(service, "lint", arguments);
        for (Json& finding : result.fields["findings"]) {
          finding["file"] = file.string();
          all.fields["findings"].push_back(std::move(finding));
        }
      } catch (const Error& error) {
        fmt::print(stderr, "nowline: {}: {}\n", file.string(), error.what());
        all.fields["unreadable"].push_back(file.string());
      }
    }
  }
  all.negative = !all.fields["findings"].empty();
  all.fields["ok"] = !all.negative && all.fields["unreadable"].empty();
  const int status = show("lint", all, arguments);
  return all.fields["unreadable"].empty() ? status : 2;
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
    try {
      arguments.fields[&path == arguments.paths.data() ? "input" : "next"] = read_text(path);
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("{}: {}", path, error.what()));
    }
  }
  return show("inspect", run_operation(service, "inspect", arguments), arguments);
}

}  // namespace nowline::cli
