#include "files/page.hpp"

#include "files/front_matter.hpp"
#include "files/html.hpp"
#include "files/program.hpp"
#include "files/text_file.hpp"

namespace nowline::files {
namespace {

std::string content_of(const Entry& entry) {
  constexpr std::size_t largest_text = std::size_t{2} << 30U;
  if (entry.form == Form::text || entry.form == Form::html) {
    return read_text(entry.file, entry.form == Form::text ? largest_text : text::most_bytes);
  }
  if (entry.form == Form::office) {
    return output_of({"pandoc", "--from=" + extension_of(entry.file), "--to=html", "--standalone",
                      "--wrap=none", "--metadata=pagetitle: ", absolute(entry.file)},
                     "pandoc");
  }
  std::string pages =
      output_of({"pdftotext", "-enc", "UTF-8", absolute(entry.file), "-"}, "poppler-utils");
  std::ranges::replace(pages, '\f', '\n');
  std::erase(pages, '\0');
  text::require_readable(pages);
  return pages;
}

std::string first_of(const Json& fields, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const Json value = fields.value(name, Json()); value.is_string()) {
      return std::string(text::trim(value.get_ref<const std::string&>()));
    }
  }
  return {};
}

bool is_draft(const Json& fields) {
  const auto says = [&fields](const char* name, std::string_view one, std::string_view other) {
    const std::string value = text::lower(first_of(fields, {name}));
    return value == one || value == other;
  };
  return says("draft", "true", "yes") || says("published", "false", "no") ||
         says("publish", "false", "no") ||
         Language::all_lists().is(text::lower(first_of(fields, {"status"})), "page_draft");
}

// A heading before any prose, or else a first line that is no sentence.
std::string title_in(std::string_view body, const Entry& entry, const ops::Context& context) {
  constexpr std::size_t longest = 150;
  const std::vector<std::string_view> lines = text::split(text::prefix(body, 1000), '\n');
  for (const std::string_view line : lines) {
    if (line.starts_with("# ")) {
      return std::string(text::trim(line.substr(2)));
    }
    if (!line.starts_with("import ") && !line.starts_with('<') &&
        !PageDates(context).read_line(line)) {
      const bool is_sentence = line.ends_with('.') || line.ends_with("。") || line.size() > longest;
      const bool is_underlined = lines.size() > 1 && lines[1].starts_with("===");
      const bool may_be_title =
          lines.size() > 1 && (is_underlined || !has_extension(entry.file, "md markdown mdx"));
      return may_be_title && !is_sentence ? std::string(line) : "";
    }
  }
  return {};
}

std::string name_of(const Entry& entry) {
  const std::filesystem::path path = entry.path;
  return path.stem() == "index" && path.has_parent_path() ? path.parent_path().filename()
                                                          : path.stem();
}

void read_names_and_labels(PageDates& dates, const Entry& entry, const Json& fields,
                           std::string_view body) {
  const auto read_names = [&](bool by_month) {
    // An address is surer than a file's name, which may be the day of a meeting that it reports.
    for (const char* key : {"path", "permalink", "url", "slug"}) {
      dates.read_name(first_of(fields, {key}), fmt::format("front matter: {}", key), by_month);
    }
    dates.read_name(std::filesystem::path(entry.path).filename().native(), "file name", by_month);
    dates.read_name(entry.path, "path", by_month);
  };
  if (!dates[PageDates::written] && !dates[PageDates::published]) {
    read_names(false);
  }
  dates.read_labels(body);
  if (!dates.created()) {
    read_names(true);
  }
}

void put_dates(const PageDates& dates, const FoundDate& created, const ops::Context& context,
               Page& page) {
  json::Map<std::string>& sources = page.details.dated_by.emplace();
  const auto read = [&](const char* key, const FoundDate& date) {
    sources.emplace_back(key, date.source);
    return with_place(fmt::format("Its {} ({})", key, date.source), [&] {
      return retrieval::read_time(date.text, key == std::string_view("valid_until"), context.time,
                                  context.policy);
    });
  };
  const auto put = [&](const char* key, const std::optional<FoundDate>& date) {
    if (date) {
      read(key, *date);
      page.fields[key] = date->text;
    }
  };
  put("created_at", created);
  // What is published later than it was written is hidden until then.
  const bool is_scheduled = dates[PageDates::written] && dates[PageDates::published] &&
                            dates[PageDates::published]->text != created.text;
  put("valid_from", dates[PageDates::effective] || !is_scheduled ? dates[PageDates::effective]
                                                                 : dates[PageDates::published]);
  put("valid_until", dates[PageDates::expiry]);
  try {
    page.details.updated_at = dates[PageDates::updated]
                                  ? std::optional(read("updated_at", *dates[PageDates::updated]))
                                  : std::nullopt;
  } catch (const Error&) {
    sources.pop_back();  // No search depends on it.
  }
}

}  // namespace

Page page_of(std::string_view content, const Entry& entry,
             const std::optional<FoundDate>& by_default, ops::Intake& intake) {
  const ops::Context& context = intake.context();
  Page page{.fields = intake.renamed(entry.form == Form::pdf ? Json::object()
                                                             : take_front_matter(content))};
  if (is_draft(page.fields)) {
    return {Page::State::draft};
  }
  PageDates dates(context);
  dates.read_fields(page.fields, "front matter");
  if (const auto extra = page.fields.find("extra");
      extra != page.fields.end() && extra->is_object()) {
    Json own = *extra;
    dates.read_fields(own, "front matter: extra");
  }

  const bool is_html = entry.form == Form::html || entry.form == Form::office;
  Html html = is_html ? read_html(content) : Html{std::string(text::trim(content))};
  dates.read_fields(html.stated, entry.form == Form::html ? "HTML" : "document");
  read_names_and_labels(dates, entry, page.fields, html.text);
  if (!dates.created()) {
    dates.offer(PageDates::written, {html.stated.value("time", ""), "HTML: time"});
  }

  const std::string stated = first_of(page.fields, {"title"});
  const std::string own =
      entry.is_named_by_file
          ? ""
          : (html.title.empty() ? title_in(html.text, entry, context) : html.title);
  page.details.title = !stated.empty() ? "" : (own.empty() ? name_of(entry) : own);
  page.details.url = html.url.empty()
                         ? first_of(page.fields, {"permalink", "canonical_url", "canonical"})
                         : html.url;
  const std::string title =
      stated.empty() && entry.is_named_by_file ? name_of(entry) : (stated.empty() ? own : stated);
  const bool adds_title = html.text.substr(0, 300).find(title) == std::string::npos;
  page.fields["text"] = (adds_title ? title + "\n\n" : "") + html.text;

  const std::optional<FoundDate> created = dates.created() ? dates.created() : by_default;
  const bool is_list = std::filesystem::path(entry.path).stem() == "_index";
  if ((html.text.empty() && stated.empty()) || (!dates.created() && html.text.empty()) ||
      (is_list && !created)) {
    return {Page::State::empty};
  }
  if (!created) {
    return {Page::State::undated};
  }
  put_dates(dates, *created, context, page);
  return page;
}

Page read_page(const Entry& entry, const DefaultDates& defaults, ops::Intake& intake) {
  return entry.is_draft ? Page{Page::State::draft}
                        : page_of(content_of(entry), entry, defaults.of(entry.file), intake);
}

}  // namespace nowline::files
