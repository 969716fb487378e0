#pragma once

#include "json/tree.hpp"

namespace nowline::files {

struct Html {
  /// What a reader sees of its main part, with a blank line between blocks.
  std::string text;
  std::string title;
  std::string url;
  /// What its meta elements, marked times and JSON-LD say, by name.
  Json stated = Json::object();
};

/// Throws Error if it is nested too deeply.
Html read_html(std::string_view source);

}  // namespace nowline::files
