#include "server/inspector.hpp"

#include <fmt/format.h>

#include "data/inspector.hpp"
#include "language/language.hpp"

namespace nowline::server {

std::optional<Asset> inspector_asset(std::string_view path) {
  static const auto files = [] {
    auto all = data::inspector_files();
    constexpr std::string_view mark = "LANGUAGES";
    static std::string page(all.at("/index.html"));
    all.at("/index.html") = page.replace(page.find(mark), mark.size(),
                                         fmt::to_string(fmt::join(Language::tags_after({}), " ")));
    return all;
  }();
  const auto file = files.find(path == "/" ? "/index.html" : path);
  if (file == files.end()) {
    return std::nullopt;
  }
  const char* type =
      file->first.ends_with(".html") ? "html" : (path.ends_with(".css") ? "css" : "javascript");
  return Asset{
      fmt::format("Content-Type: text/{}; charset=utf-8\r\n"
                  "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src "
                  "'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
                  "frame-ancestors 'none'; require-trusted-types-for 'script'\r\n"
                  "X-Content-Type-Options: nosniff\r\nCache-Control: no-cache\r\n",
                  type),
      file->second};
}

}  // namespace nowline::server
