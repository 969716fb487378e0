#include "check/prose/answer.hpp"

#include <algorithm>

#include "check/stated.hpp"
#include "text/text.hpp"

namespace nowline::check {
namespace {

using discourse::Cue;

void add_years(const DateRange& range, std::set<int>& years) {
  constexpr std::size_t most_years = 32;
  for (const auto& end : {range.start, range.end}) {
    if (end && years.size() < most_years) {
      years.insert(end->year());
    }
  }
}

std::vector<bool> quoted_words(const discourse::Prose& prose) {
  std::vector<bool> quoted(prose.words.size());
  for (const discourse::Prose::Run& line : prose.lines) {
    const bool is_block = prose.word(line.first).mark == '>';
    bool is_open = false;
    for (std::size_t index = line.first; index < line.end; ++index) {
      is_open = is_open != prose.word(index).is_mark(U"\"“”「」");
      quoted[index] = is_block || is_open;
    }
  }
  return quoted;
}

/// Counts code points through a text, for spans that come in order.
struct Spans {
  std::size_t at(std::size_t target) {
    code_point += text::length(text.substr(byte, target - std::min(byte, target)));
    byte = std::max(byte, target);
    return code_point;
  }
  Span of(Span bytes) {
    const std::size_t begin = at(bytes.begin);
    return {begin, begin + text::length(text.substr(bytes.begin, bytes.end - bytes.begin))};
  }

  std::string_view text;
  std::size_t byte = 0;
  std::size_t code_point = 0;
};

}  // namespace

Answer::Answer(std::string_view text, const Evidence& given)
    : evidence(given),
      now(given.context),
      original(text),
      plain(discourse::without_emphasis(text)),
      parsed(discourse::Parses::of(given.manner.parses, plain, given.policy)),
      is_quoted(quoted_words(prose)),
      frames(discourse::frames_of(prose, now, given.policy)) {
  Spans spans{text};
  for (const discourse::Prose::Time& time : prose.times) {
    const language::Phrase& phrase = time.phrase;
    // "Mon" is a weekday if it fills a table's cell.
    const bool is_doubted = phrase.is_doubted && !(phrase.shape().cycle == language::Unit::week &&
                                                   beside(time.word, -1).mark == '|' &&
                                                   beside(time.word, 1).mark == '|');
    Resolution read =
        is_doubted ? Resolution()
                   : language::evaluate(*phrase.tree, phrase.root, now, evidence.policy).resolution;
    if (!is_doubted && (phrase.is_certain || read.status != Status::invalid)) {
      read.text = text.substr(phrase.bytes.begin, phrase.bytes.end - phrase.bytes.begin);
      mentions.push_back(
          {std::move(read), spans.of(phrase.bytes), phrase.bytes, phrase.needs_neighbours});
      times.push_back(&time);
    }
  }
  for (const discourse::Fact& fact : evidence.asked()) {
    std::ranges::for_each(ranges_of(fact),
                          [this](const DateRange& range) { add_years(range, years); });
  }
  for (const Mention& mention : mentions) {
    add_years(mention.reading && !mention.relative ? mention.reading->range : DateRange(), years);
  }
}

bool Answer::names_utc() const {
  return std::ranges::count(prose.words, "UTC", &discourse::Prose::Word::zone) > 0;
}

bool Answer::asserts(std::size_t word) const {
  const discourse::Prose::Sentence& sentence = prose.sentence_of(word);
  return !is_inert(word) && !is_quoted[word] && !evidence.is_invented &&
         !sentence.has_any({Cue::supposes, Cue::condition, Cue::example}) &&
         prose.word(sentence.end - 1).mark != '?' && !prose.clause_of(word).has(Cue::denies);
}

std::vector<DateRange> Answer::readings_of(const Mention& mention) const {
  std::vector<DateRange> readings = ranges_of(mention);
  for (const int year : lacks_year(mention) && !readings.empty() ? years : std::set<int>()) {
    readings.push_back(
        moved(readings.front(), 12 * (year - readings.front().start.value_or(Date()).year())));
  }
  return readings;
}

void Answer::add(FindingCode code, Span bytes, Finding finding) {
  finding.code = code;
  finding.text = original.substr(bytes.begin, bytes.end - bytes.begin);
  finding.span = bytes;
  findings.emplace(bytes.begin, std::move(finding));
}

CheckResult check_text(std::string_view text, const Evidence& evidence) {
  text::require_readable(text);
  // Several times what any model writes. It is cut at a line's end, so that no expression is.
  constexpr std::size_t longest = std::size_t{2} << 20U;
  CheckResult result;
  if (text.size() > longest) {
    text = text.substr(0, text.find_last_of("\n.", longest) + 1);
    result.unchecked.insert("long_text");
  }

  Answer answer(text, evidence);
  discourse::keep_gist_of_answer(answer.prose, evidence.manner.memo);
  check_dates(answer);
  check_clocks(answer);
  check_counts(answer);
  check_window(answer);
  check_reports(answer);

  if (answer.has_too_many) {
    result.unchecked.insert("many_times");
  }
  Spans spans{text};
  for (auto& [begin, finding] : answer.findings) {
    finding.span = spans.of(finding.span);
    result.findings.push_back(std::move(finding));
  }
  // The values of structured output are held against the window as a call's would be.
  if (const Call fields{"", text::trim(text)};
      fields.arguments.starts_with('{') && result.ok() && !evidence.windows.empty()) {
    for (Finding& finding : check_calls({&fields, 1}, evidence).findings) {
      const std::size_t skipped = text::length({text.begin(), fields.arguments.begin()});
      finding.span = {finding.span.begin + skipped, finding.span.end + skipped};
      finding.tool.clear();
      result.findings.push_back(std::move(finding));
    }
  }
  std::erase_if(answer.mentions, [](const Mention& mention) { return !states_a_date(mention); });
  result.dates = std::move(answer.mentions);
  return result;
}

}  // namespace nowline::check
