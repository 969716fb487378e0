#include "server/inspector.hpp"

#include <map>

#include <fmt/format.h>

#include "data/inspector_app_js.hpp"
#include "data/inspector_index_html.hpp"
#include "data/inspector_memory_js.hpp"
#include "data/inspector_page_js.hpp"
#include "data/inspector_requests_js.hpp"
#include "data/inspector_search_js.hpp"
#include "data/inspector_style_css.hpp"
#include "data/inspector_try_js.hpp"
#include "data/inspector_words_js.hpp"

namespace nowline::server {

std::optional<Asset> inspector_asset(std::string_view path) {
  static const std::map<std::string_view, std::string_view> files = {
      {"/", data::inspector_index_html},
      {"/style.css", data::inspector_style_css},
      {"/app.js", data::inspector_app_js},
      {"/page.js", data::inspector_page_js},
      {"/words.js", data::inspector_words_js},
      {"/try.js", data::inspector_try_js},
      {"/requests.js", data::inspector_requests_js},
      {"/memory.js", data::inspector_memory_js},
      {"/search.js", data::inspector_search_js}};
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
