#include "files/page_dates.hpp"

#include <regex>

#include "data/files_dates_toml.hpp"
#include "files/text_file.hpp"
#include "language/language.hpp"
#include "retrieval/validity.hpp"
#include "text/word_table.hpp"

namespace nowline::files {
namespace {

constexpr std::array<std::string_view, 5> kind_names = {"written", "published", "updated",
                                                        "effective", "expiry"};

const std::vector<std::string>& fields_of(std::string_view kind) {
  static const text::WordTable table(data::files_dates_toml);
  return table.of(std::string(kind) += "_fields");
}

// A label that says "published" gives the day of writing.
std::span<const std::string> labels_of(std::string_view kind) {
  return kind == "published" ? std::span<const std::string>()
                             : Language::all_lists().of(fmt::format("page_{}_labels", kind));
}

// "article:published_time" is articlepublishedtime.
std::string letters_of(std::string_view name) {
  std::string letters = text::lower(name);
  std::erase_if(letters, [](char byte) {
    return static_cast<unsigned char>(byte) < 0x80 && !text::is_letter(byte);
  });
  return letters;
}

// Docusaurus has last_update.date, and Obsidian may link a date to its daily note.
std::string spelling_of(const Json& value) {
  const Json own = value.is_object() ? value.value("date", Json()) : value;
  if (own.is_array() && own.size() == 1) {
    return spelling_of(own.front());
  }
  std::string spelled = own.is_null() ? "" : to_plain_text(own);
  std::erase_if(spelled, [](char byte) { return byte == '[' || byte == ']'; });
  // Go writes "+0000 UTC".
  static const std::regex offset_and_name(R"(([-+]\d{4}) [-+\w]{3,5}$)");
  return std::regex_replace(std::string(text::prefix(text::trim(spelled), 100)), offset_and_name,
                            "$1");
}

std::size_t length_of_any(std::string_view text, std::span<const std::string> words) {
  std::size_t longest = 0;
  for (const std::string& word : words) {
    const bool goes_on = word.size() < text.size() && text::is_letter(word.back()) &&
                         text::is_letter(text[word.size()]);
    if (!goes_on && text::lower(text.substr(0, word.size())) == word) {
      longest = std::max(longest, word.size());
    }
  }
  return longest;
}

// Markdown's marks, and those that set a label off.
std::string_view without_marks(std::string_view text) {
  static const std::vector<std::string> marks = {" ",      "\t",     "\r", "\n", "*",  "_", "#",
                                                 ">",      "-",      "|",  ":",  "(",  "[", "]",
                                                 "\u00a0", "\u3000", "：", "（", "【", "】"};
  while (const std::size_t size = length_of_any(text, marks)) {
    text.remove_prefix(size);
  }
  return text;
}

// Where the next item of a line such as "By Ann · Published 5 March 2024" may begin.
std::size_t next_item(std::string_view line) {
  std::size_t nearest = line.size();
  for (const std::string_view gap : {"|", "·", "•", "—", "–", "(", ". ", "; ", " - ", "  ", "\t",
                                     "\u3000", "（", "；", "，", "。"}) {
    nearest = std::min(nearest, std::min(line.find(gap), line.size()) + gap.size());
  }
  // Chinese has spaces only between items.
  for (std::size_t space = line.find(' '); space + 1 < nearest && space != line.npos;
       space = line.find(' ', space + 1)) {
    nearest = static_cast<unsigned char>(line[space + 1]) >= 0xE4 ? space + 1 : nearest;
  }
  return nearest;
}

bool has_year(const Mention& mention) {
  static const std::regex year(R"((^|\D)(19|20)\d\d|\d+[-/.]\d+[-/.]\d+)");
  // A year may be spelled out, or counted in an era.
  return std::regex_search(mention.text, year) || (mention.reading && !mention.relative);
}

}  // namespace

std::optional<FoundDate> PageDates::created() const {
  for (const Kind kind : {written, published, updated, effective}) {
    if (found_.at(kind)) {
      return found_.at(kind);
    }
  }
  return std::nullopt;
}

void PageDates::offer(Kind kind, FoundDate date) {
  // Jekyll's `published` is a switch, and so may any other be.
  const std::string lowered = text::lower(date.text);
  // Hugo writes the year 1 for no date.
  if (!found_.at(kind) && !lowered.empty() && !lowered.starts_with("0001-") &&
      std::ranges::count(text::split("true false yes no never", ' '), lowered) == 0) {
    found_.at(kind) = std::move(date);
  }
}

void PageDates::read_fields(Json& fields, std::string_view source) {
  std::map<std::string, std::string> keys;
  for (const auto& [key, value] : fields.items()) {
    keys.emplace(letters_of(key), key);
  }
  for (const Kind kind : {written, published, updated, effective, expiry}) {
    const auto read = [&](const std::string& name) {
      if (const auto key = keys.find(letters_of(name)); key != keys.end()) {
        offer(kind, {spelling_of(fields[key->second]), fmt::format("{}: {}", source, key->second)});
      }
    };
    std::ranges::for_each(fields_of(kind_names.at(kind)), read);
    for (const std::string& label : labels_of(kind_names.at(kind))) {
      if (!text::is_letter(label.front())) {
        for (const std::string& ending : Language::all_lists().of("page_label_endings")) {
          read(label + ending);
        }
        read(label);
      }
    }
  }
  for (const char* own : {"createdat", "validfrom", "validuntil", "validto", "expiresat"}) {
    fields.erase(keys[own]);
  }
  if (found_[written] && found_[written]->source.ends_with(": date")) {
    fields.erase("date");
  }
}

void PageDates::read_name(std::string_view name, std::string_view source, bool by_month) {
  static const std::regex day(
      R"((?:^|\D)((?:19|20)\d\d)(?:[-_./ ](\d\d?)[-_./](\d\d?)|/(\d\d)-(\d\d)|(\d\d)(\d\d)(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?)(?!\d))");
  static const std::regex month(R"((?:^|[^\d.])((?:19|20)\d\d)(?:[-_/](\d\d)|年(\d\d?)月)(?!\d))");
  std::string words(text::suffix(name, 500));
  if (std::smatch parts; std::regex_search(words, parts, by_month ? month : day)) {
    std::vector<int> numbers;
    for (const auto& part : parts | std::views::drop(1)) {
      if (part.matched) {
        numbers.push_back(std::stoi(part));
      }
    }
    if (const auto date = Date::find(numbers[0], numbers[1], by_month ? 1 : numbers[2])) {
      offer(written, {date->iso().substr(0, by_month ? 7 : 10), std::string(source)});
    }
    return;
  }
  std::ranges::replace(words, '_', ' ');
  for (const Mention& mention : scan(words, context_.time, context_.policy)) {
    if (!by_month && mention.reading && !mention.relative && mention.reading->grain == Grain::day &&
        has_year(mention)) {
      offer(written, {mention.reading->range.start.value_or(Date()).iso(), std::string(source)});
    }
  }
}

std::size_t PageDates::read_label(std::string_view rest) {
  Kind kind = written;
  std::size_t size = 0;
  for (const Kind one : {written, updated, effective, expiry}) {
    if (const std::size_t own = length_of_any(rest, labels_of(kind_names.at(one))); own > size) {
      std::tie(kind, size) = std::pair(one, own);
    }
  }
  if (size == 0) {
    return 0;
  }
  std::string_view after = without_marks(rest.substr(size));
  after.remove_prefix(length_of_any(after, Language::all_lists().of("page_label_endings")));
  after = without_marks(after);
  after = without_marks(after.substr(length_of_any(after, Language::all_lists().of("page_links"))));
  const std::vector<Mention> mentions = scan(after, context_.time, context_.policy);
  if (mentions.empty() || mentions[0].bytes.begin != 0 || !has_year(mentions[0])) {
    return 0;
  }

  // "Effective March 1, 2025, prices rise" is a sentence about something else.
  const Mention& date = mentions[0];
  const std::string_view label = rest.substr(0, rest.size() - after.size());
  const std::string_view more =
      without_marks(after.substr(date.bytes.end, next_item(after.substr(date.bytes.end))));
  const bool is_set_off = label.find(':') != label.npos || label.find("：") != label.npos;
  if (!is_set_off && more.size() > std::string_view("。").size() && !more.starts_with("by ")) {
    return 0;
  }
  const std::string source = fmt::format("line: {}", rest.substr(0, size));
  const DateRange days = date.reading ? date.reading->range : DateRange();
  if (kind == effective && days.start && days.end && *days.start < *days.end &&
      date.reading->grain == Grain::day) {
    offer(expiry, {days.end->iso(), source});
  }
  offer(kind, {date.text, source});
  return label.size() + date.bytes.end;
}

bool PageDates::read_line(std::string_view line) {
  bool begins_with_label = false;
  line = without_marks(text::prefix(line, 400));
  for (bool is_first = true; !line.empty(); is_first = false) {
    const std::size_t taken = read_label(line);
    begins_with_label = begins_with_label || (is_first && taken > 0);
    line = without_marks(line.substr(taken > 0 ? taken : next_item(line)));
  }
  return begins_with_label;
}

void PageDates::read_labels(std::string_view text) {
  constexpr std::size_t most_lines = 15;
  const std::vector<std::string_view> lines = text::split(text::prefix(text, 3000), '\n');
  for (std::size_t index = 0; index < std::min(lines.size(), most_lines); ++index) {
    // In a table or a PDF, the date may stand under its label.
    constexpr std::size_t longest_label = 24;
    if (!read_line(lines[index]) && lines[index].size() <= longest_label &&
        index + 1 < lines.size()) {
      read_line(fmt::format("{} {}", lines[index], lines[index + 1]));
    }
  }
  // The rest of what it states is taken as for any document.
  if (const auto days = created()
                            ? std::nullopt
                            : retrieval::validity_stated_in(text, context_.time, context_.policy)) {
    offer(written, {days->start.value().iso(), "sentence"});
  }
}

}  // namespace nowline::files
