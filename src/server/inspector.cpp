#include "server/inspector.hpp"

#include <map>

#include <fmt/format.h>

#include "data/inspector_app.hpp"
#include "data/inspector_index.hpp"
#include "data/inspector_memory.hpp"
#include "data/inspector_page.hpp"
#include "data/inspector_requests.hpp"
#include "data/inspector_search.hpp"
#include "data/inspector_style.hpp"
#include "data/inspector_try.hpp"
#include "data/inspector_words.hpp"

namespace nowline::server {

std::optional<Asset> inspector_asset(std::string_view path) {
  static const std::map<std::string_view, std::string_view> files = {
      {"/", data::inspector_index},
      {"/style.css", data::inspector_style},
      {"/app.js", data::inspector_app},
      {"/page.js", data::inspector_page},
      {"/words.js", data::inspector_words},
      {"/try.js", data::inspector_try},
      {"/requests.js", data::inspector_requests},
      {"/memory.js", data::inspector_memory},
      {"/search.js", data::inspector_search}};
  const auto file = files.find(path);
  if (file == files.end()) {
    return std::nullopt;
  }
  const char* type = path == "/" ? "html" : (path.ends_with(".css") ? "css" : "javascript");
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
