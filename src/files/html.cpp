#include "files/html.hpp"

#include <map>
#include <memory>
#include <span>

#include <gumbo.h>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::files {
namespace {

constexpr std::string_view blanks = " \t\r\n\f";

bool is_among(std::string_view name, std::string_view names) {
  return !name.empty() && names.find(' ' + std::string(name) + ' ') != names.npos;
}

// The parser's time grows with the square of the depth.
void require_shallow(std::string_view source) {
  constexpr int deepest = 2000;
  constexpr std::string_view needs_no_end =
      " area base br col dd dt embed hr img input li link meta option p path source td th tr track "
      "wbr ";
  std::map<std::string, int> open;
  int depth = 0;
  for (std::size_t at = source.find('<'); at != source.npos; at = source.find('<', at + 1)) {
    const std::string_view tag = source.substr(at + 1, 12);
    const std::string name = text::lower(tag.substr(0, tag.find_first_of("> \t\r\n")));
    if (name.starts_with('/') && open[name.substr(1)] > 0) {
      --open[name.substr(1)];
      --depth;
    } else if (gumbo_tag_enum(name.c_str()) != GUMBO_TAG_UNKNOWN && !is_among(name, needs_no_end)) {
      ++open[name];
      if (++depth > deepest) {
        throw Error(ErrorCode::limit_exceeded, "Its elements are nested more than 2000 deep.");
      }
    }
  }
}

/// An element of the parser's tree.
class Element {
 public:
  explicit Element(const GumboNode& node) : own_(&node.v.element) {}  // NOLINT(*-union-access)

  std::string_view name() const { return gumbo_normalized_tagname(own_->tag); }
  bool has(const char* attribute) const {
    return gumbo_get_attribute(&own_->attributes, attribute) != nullptr;
  }
  std::string_view operator[](const char* attribute) const {
    const GumboAttribute* found = gumbo_get_attribute(&own_->attributes, attribute);
    return found == nullptr ? "" : found->value;
  }

  template <class OnText, class OnElement>
  void each_child(const OnText& on_text, const OnElement& on_element) const {
    for (const void* child : std::span(own_->children.data, own_->children.length)) {
      const auto& node = *static_cast<const GumboNode*>(child);
      if (node.type == GUMBO_NODE_ELEMENT) {
        on_element(Element(node));
      } else if (node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_WHITESPACE) {
        on_text(std::string_view(node.v.text.text));  // NOLINT(*-union-access)
      }
    }
  }

 private:
  const GumboElement* own_;
};

class Writer {
 public:
  /// In the main part, a header is the article's own. Outside, it is the site's.
  static std::string text_of(Element element, bool is_main = true) {
    Writer writer;
    writer.write_children(element, is_main, false);
    return std::string(text::trim(writer.text_));
  }

 private:
  void end_with(std::string_view gap) {
    text_.erase(text_.find_last_not_of(gap == "\n" ? " " : " \n") + 1);
    text_ += text_.ends_with(gap) ? "" : gap;
  }

  void write_children(Element element, bool is_main, bool keeps_spaces) {
    const auto write_text = [&](std::string_view words) {
      for (const char byte : words) {
        if (keeps_spaces || blanks.find(byte) == blanks.npos) {
          text_ += byte;
        } else if (!text_.ends_with(' ') && !text_.ends_with('\n')) {
          text_ += ' ';
        }
      }
    };
    element.each_child(write_text, [&](Element child) { write(child, is_main, keeps_spaces); });
  }

  void write(Element element, bool is_main, bool keeps_spaces) {
    const std::string_view name = element.name();
    if (is_among(name, " button head iframe nav noscript script select style svg ") ||
        element.has("hidden") || element["role"] == "navigation" ||
        (!is_main && is_among(name, " aside footer header ") && !holds_title(element))) {
      return;
    }
    const bool is_block = is_among(name,
                                   " article blockquote div dl figure footer h1 h2 h3 h4 h5 h6 "
                                   "header hr ol p pre section table ul ");
    const bool is_line = is_among(name, " br dt li tr ");
    if (is_block || is_line) {
      end_with(is_block ? "\n\n" : "\n");
    } else if (is_among(name, " dd td th ") && !text_.ends_with('\n')) {
      end_with(" | ");
    }
    write_children(element, is_main || name == "article", keeps_spaces || name == "pre");
    if (is_block) {
      end_with("\n\n");
    }
  }

  static bool holds_title(Element element) {
    bool found = false;
    element.each_child([](std::string_view /*text*/) {},
                       [&found](Element child) { found = found || child.name() == "h1"; });
    return found;
  }

  std::string text_;
};

/// What a page says of itself.
struct Survey {
  void visit(Element element) {
    const std::string_view name = element.name();
    const auto is_comment = [&](const char* key) {
      return name != "body" && name != "article" && element[key].starts_with("comment");
    };
    if (is_among(name, " aside nav svg ") || is_comment("class") || is_comment("id")) {
      return;
    }
    if (is_among(name, " article body h1 main time title ") || element["role"] == "main") {
      by_name[element["role"] == "main" ? "main" : name].push_back(element);
    }
    if (name == "link" && element["rel"] == "canonical") {
      state("canonical", element["href"]);
    } else if (name == "script" && element["type"] == "application/ld+json") {
      read_linked_data(parse_json(Writer::text_of(element)));
    }
    for (const char* attribute : {"name", "property", "itemprop"}) {
      state(element[attribute], element[name == "meta" ? "content" : "datetime"]);
    }
    element.each_child([](std::string_view /*text*/) {}, [this](Element child) { visit(child); });
  }

  void state(std::string_view name, std::string_view value) {
    constexpr std::size_t most = 200;
    if (!name.empty() && !value.empty() && stated.size() < most) {
      stated.emplace(name, value);
    }
  }

  void read_linked_data(const Json& data) {
    if (data.is_object() &&
        is_among(to_plain_text(data.value("@type", Json())), " WebSite Organization Comment ")) {
      return;
    }
    for (const auto& [key, value] : data.items()) {
      if (value.is_string() && key.starts_with("date")) {
        state(key, value.get_ref<const std::string&>());
      } else if (value.is_structured() && (data.is_array() || key == "@graph")) {
        read_linked_data(value);
      }
    }
  }

  std::optional<Element> only(std::string_view name) {
    return by_name[name].size() == 1 ? std::optional(by_name[name].front()) : std::nullopt;
  }

  std::map<std::string_view, std::vector<Element>> by_name;
  Json stated = Json::object();
};

}  // namespace

Html read_html(std::string_view source) {
  require_shallow(source);
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;
  const auto destroy = [&options](GumboOutput* output) { gumbo_destroy_output(&options, output); };
  const std::unique_ptr<GumboOutput, decltype(destroy)> tree(
      gumbo_parse_with_options(&options, source.data(), source.size()), destroy);
  const Element root(*tree->root);
  Survey page;
  page.visit(root);

  const std::optional<Element> main =
      page.only("article") ? page.only("article") : page.only("main");
  Survey inner;
  inner.visit(main.value_or(root));
  Html html{Writer::text_of(main.value_or(root), main.has_value())};
  // The title element also names the site.
  const std::optional<Element> title = inner.only("h1") ? inner.only("h1") : page.only("title");
  html.title = page.stated.value("og:title", title ? Writer::text_of(*title) : "");
  html.url = page.stated.value("canonical", page.stated.value("og:url", ""));

  // A byline's time comes before the text. One further on is something that the text speaks of.
  constexpr std::size_t byline_reach = 80;
  const auto time = inner.only("time");
  if (time && html.text.find(Writer::text_of(*time)) < html.title.size() + byline_reach) {
    page.state("time", (*time)["datetime"]);
  }
  html.stated = std::move(page.stated);
  return html;
}

}  // namespace nowline::files
