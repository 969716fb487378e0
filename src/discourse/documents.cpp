#include <algorithm>
#include <utility>

#include "discourse/blocks.hpp"

namespace nowline::discourse {
namespace {

using Run = Prose::Run;
using Word = Prose::Word;

class Documents {
 public:
  explicit Documents(Blocks& blocks) : blocks_(blocks), prose_(blocks.prose) {}

  void mark() {
    const auto& lines = prose_.lines;
    std::size_t index = 0;
    std::optional<Opening> opening;
    for (; index < lines.size() && !opening; ++index) {
      opening = lines[index].empty() ? std::nullopt : opening_in(index);
    }
    if (!opening) {
      mark_text_above();
      return;
    }
    const Run before = prose_.run(0, opening->first);
    first_request_ = before.has_any({Cue::shows, Cue::wording}) ? 0 : opening->first;
    const bool is_mail =
        is_header(lines[index - 1]) || (index < lines.size() && is_header(lines[index]));
    const std::size_t end = std::max(
        std::min(end_of_document(opening->first), closing_request(opening->first, is_mail)),
        opening->first);
    blocks_.paint(opening->first, end, opening->frame, opening->date);

    // Each mail of a thread, and each entry of a diary, has its own date.
    std::size_t from = opening->first;
    std::optional<Blocks::Date> date = opening->date;
    for (--index;
         index < lines.size() && lines[index].end <= end && opening->frame == Frame::quoted;
         ++index) {
      const Run& line = lines[index];
      const bool was_in_mail = std::exchange(in_mail_, is_header(line));
      const bool cites =
          !line.empty() && prose_.word(line.end - 1).mark == ':' && line.has(Cue::said);
      const auto own = cites ? blocks_.date_in(line) : heading_of(line);
      if (own && !date && has_body_ && line.end + 1 >= end) {  // A letter is dated at its foot.
        date = own;
        break;
      }
      if (line.first >= opening->first &&
          (own || cites || (in_mail_ && !was_in_mail && has_body_))) {
        blocks_.paint(from, line.first, Frame::quoted, date);
        from = line.first;
        date = own;
      }
      has_body_ = has_body_ ||
                  (line.first >= opening->first && !line.empty() && !in_mail_ && !is_rule(line));
    }
    blocks_.paint(from, end, opening->frame, date);
    in_mail_ = false;
    if (unsure_from_ && *unsure_from_ < end) {
      blocks_.paint(*unsure_from_, end, opening->frame, std::nullopt);
    }
  }

 private:
  std::size_t after_marks(const Run& line) const {
    std::size_t first = line.first;
    while (first < line.end && prose_.word(first).kind == Word::Kind::mark) {
      ++first;
    }
    return first;
  }

  // "Subject: …", "**From:** …".
  bool is_header(const Run& line) const {
    const std::size_t first = after_marks(line);
    const auto label = prose_.words_of({first, std::min(line.end, first + 4)});
    const auto colon = std::ranges::find(label, U':', &Word::mark);
    const auto is_of_mail = [](const Word& word) {
      return word.kind == Word::Kind::mark ||
             word.is_any({Cue::text, Cue::said, Cue::clock, Cue::source, Cue::toward}) ||
             word.kind == Word::Kind::han;
    };
    return colon != label.end() && colon != label.begin() &&
           std::all_of(label.begin(), colon, is_of_mail);
  }

  bool is_rule(const Run& line) const {
    const auto words = prose_.words_of(line);
    return words.size() >= 3 && std::ranges::all_of(words.first(3), [](const Word& word) {
             return word.is_mark(U"-=_\"`'~");
           });
  }

  // "From: Paris / To: Rome / Date: Friday" is a form that the speaker has filled in.
  bool begins_mail(std::size_t index) const {
    Run headers{prose_.lines[index].first};
    std::size_t next = index;
    for (; next < prose_.lines.size() && next < index + 12 && is_header(prose_.lines[next]);
         ++next) {
      headers.end = prose_.lines[next].end;
    }
    const bool has_body =
        next < prose_.lines.size() && prose_.words.size() - prose_.lines[next].first > 3;
    if (next == index || !has_body) {
      return false;
    }
    headers = prose_.run(headers.first, headers.end);
    return headers.has(Cue::text) ||
           prose_.text_of(prose_.bytes_of(headers)).find('@') != std::string_view::npos ||
           blocks_.date_in(headers, true);
  }

  // "Meeting notes, June 8", or a date on a line of its own.
  std::optional<Blocks::Date> heading_of(const Run& line) const {
    const auto words = prose_.words_of(line);
    const auto spelled = std::ranges::count_if(words, &Word::is_spelled);
    const bool is_dating =
        is_header(line) && prose_.word(after_marks(line)).is_any({Cue::clock, Cue::said});
    // "Sprint retro, June 8".
    const bool is_label =
        spelled <= 4 && !line.has_any(verbs) &&
        !line.has_any({Cue::locating, Cue::toward, Cue::personal, Cue::birth}) && !line.empty() &&
        (words.back().kind == Word::Kind::time ||
         (spelled <= 2 && words.front().kind == Word::Kind::time)) &&
        std::ranges::none_of(words, [](const Word& word) { return word.is_mark(U";=."); });
    const bool is_title =
        spelled == 0 || is_label ||
        (spelled <= 8 && line.has(Cue::text) && !line.has_any({Cue::plans, Cue::wish, Cue::will}) &&
         words.back().mark != '?');
    if (line.empty() || prose_.times_in(line).size() > 2 || (!is_dating && !is_title)) {
      return std::nullopt;
    }
    Run dated = line;
    dated.cues.add(is_dating && in_mail_ ? Cues{Cue::said} : Cues());
    return blocks_.date_in(dated, !in_mail_ || !is_dating);
  }

  static std::optional<Frame> introduced_by(const Run& words, bool has_colon, bool has_text_below) {
    if (words.has(Cue::wording) && (has_colon || has_text_below || words.has(Cue::points))) {
      return Frame::inert;
    }
    // What the user dictates is their own: "Tell Ann: …", "Note this: …".
    const bool is_told = words.has_any({Cue::past, Cue::inflected, Cue::participle});
    const bool is_dictated =
        (words.has(Cue::plans) || (words.has(Cue::said) && words.has(Cue::indefinite))) &&
        !words.has_any({Cue::past, Cue::points});
    const bool names_text = words.has(Cue::text) ||
                            ((has_text_below || has_colon) && words.has(Cue::points) &&
                             !words.has(Cue::plans) && (!has_colon || !words.has(Cue::subject))) ||
                            (words.has(Cue::said) && (is_told || !words.has(Cue::personal)));
    constexpr std::size_t longest_request = 40;
    const bool is_request = words.end - words.first <= longest_request && !words.has(Cue::plans) &&
                            (words.has(Cue::text) || has_text_below);
    const bool points = has_colon || ((words.has(Cue::points) || has_text_below) && is_request);
    return names_text && points && !is_dictated ? std::optional(Frame::quoted) : std::nullopt;
  }

  struct Opening {
    std::size_t first = 0;
    Frame frame = Frame::quoted;
    std::optional<Blocks::Date> date;
  };

  std::optional<Opening> opening_in(std::size_t index) const {
    const Run& line = prose_.lines[index];
    if (begins_mail(index)) {
      return Opening{line.first};
    }
    const auto words = prose_.words_of(line);
    const auto colon =
        std::ranges::find_if(words, [](const Word& word) { return word.mark == ':'; });
    const bool has_colon =
        colon != words.end() &&
        !prose_.word(line.first + static_cast<std::size_t>(colon - words.begin()) + 1)
             .is_mark(U"/");
    const Run lead =
        has_colon ? prose_.run(line.first,
                               line.first + static_cast<std::size_t>(colon - words.begin()) + 1)
                  : line;
    // A short request, and then paragraphs.
    const bool has_text_below =
        index == 0 && prose_.lines.size() > 2 &&
        lead.has_any({Cue::wording, Cue::points, Cue::text}) &&
        prose_.words.size() > lead.end + std::min<std::size_t>(lead.end, 12);
    const auto frame = lead.end + 1 < prose_.words.size()
                           ? introduced_by(lead, has_colon, has_text_below)
                           : std::nullopt;
    if (frame) {
      const bool is_dated = lead.has_any({Cue::said, Cue::text});
      return Opening{lead.end, *frame, is_dated ? blocks_.date_in(lead) : std::nullopt};
    }
    // "Ticket 5521, opened January 19:"
    if (has_colon && lead.end == line.end && lead.has(Cue::past) &&
        prose_.word(lead.end - 2).kind == Word::Kind::time) {
      return Opening{lead.end, Frame::quoted, blocks_.date_in(lead)};
    }
    if (prose_.word(line.first).mark == '<' && prose_.word(line.first + 1).is(Cue::text)) {
      const auto close = std::ranges::find(words, U'>', &Word::mark) - words.begin();
      const Run tag = prose_.run(line.first, line.first + static_cast<std::size_t>(close));
      return Opening{tag.end, Frame::quoted, blocks_.date_in(tag, true)};
    }
    const auto heading = line.end + 1 < prose_.words.size() ? heading_of(line) : std::nullopt;
    return heading ? std::optional<Opening>({line.end, Frame::quoted, heading}) : std::nullopt;
  }

  bool opens_with_request(const Run& words) const {
    constexpr std::size_t opening = 6;
    return std::ranges::any_of(
        prose_.words_of({words.first, std::min(words.end, words.first + opening)}),
        [](const Word& word) {
          return word.is(Cue::wording) || (word.is(Cue::shows) && word.is(Cue::text));
        });
  }

  // Where the speaker's own words begin again after a text that begins at `first`.
  std::size_t end_of_document(std::size_t first) {
    const auto& lines = prose_.lines;
    std::size_t last = lines.size();
    while (last > 0 && lines[last - 1].empty()) {
      --last;
    }
    std::size_t begin = last;
    while (begin > 0 && !lines[begin - 1].empty() && !is_rule(lines[begin - 1]) &&
           lines[begin - 1].end > first) {
      --begin;
    }
    if (begin == last) {
      return prose_.words.size();
    }
    const auto is_body = [&](const Run& line) {
      return line.end > first && !line.empty() && !is_header(line) && !is_rule(line);
    };
    const auto above = std::span(lines).first(begin);
    if (std::ranges::none_of(above, is_body)) {
      return after_single_paragraph(first);
    }

    const Run tail = prose_.run(lines[begin].first, lines[last - 1].end);
    const bool is_question = prose_.sentence_of(tail.end - 1).is_question;
    const bool is_closed =
        std::ranges::any_of(above.last(std::min<std::size_t>(begin, 4)), [&](const Run& line) {
          return line.first > first &&
                 std::ranges::any_of(above.first(static_cast<std::size_t>(&line - above.data())),
                                     is_body) &&
                 (is_rule(line) || (line.end - line.first <= 4 && !line.empty() &&
                                    prose_.word(line.first).is(Cue::plain)));
        });
    const bool is_request = tail.has_any({Cue::alerts, Cue::when}) || opens_with_request(tail) ||
                            (tail.has(Cue::text) && tail.has_any({Cue::points, Cue::said}));
    if (is_request || (is_closed && tail.end - tail.first > 4) ||
        (is_question && first_request_ >= first)) {
      return tail.first;
    }
    const bool is_order =
        prose_.run(tail.first, std::min(tail.end, tail.first + 3)).has(Cue::plans);
    unsure_from_ = is_question || is_order ? tail.first : unsure_from_;
    return prose_.words.size();
  }

  // A quotation ends with its closing mark, and a last line that asks about the text is not of it.
  std::size_t after_single_paragraph(std::size_t first) const {
    while (prose_.word(first).kind == Word::Kind::newline) {
      ++first;
    }
    if (const auto close = blocks_.closing_mark(first, prose_.words.size())) {
      return *close + 1;
    }
    const Run& line = prose_.lines.back();
    const bool is_request =
        line.first > first && (opens_with_request(line) || line.has_any({Cue::alerts, Cue::when}));
    return is_request ? line.first : prose_.words.size();
  }

  // A template puts its context first, and the user's question on the last line.
  std::size_t closing_request(std::size_t first, bool is_mail) const {
    const auto last = std::span(prose_.lines).last(std::min<std::size_t>(prose_.lines.size(), 3));
    const auto is_labelled = [this](const Run& line) {
      return prose_.word(after_marks(line)).is(Cue::asks) &&
             prose_.word(after_marks(line) + 1).is_mark(U":*>");
    };
    if (const auto labelled = std::ranges::find_if(last.rbegin(), last.rend(), is_labelled);
        labelled != last.rend() && labelled->first >= first &&
        (first_request_ >= first || labelled == last.rbegin())) {
      return labelled->first;
    }
    const auto line = std::ranges::find_if_not(last.rbegin(), last.rend(), &Run::empty);
    if (line == last.rend() || line->first <= first + 1 || is_mail || first_request_ < first ||
        after_marks(*line) != line->first) {
      return prose_.words.size();
    }
    const bool is_spoken =
        prose_.word(line->first + 1).mark == ':' || prose_.word(line->first + 2).mark == ':';
    const bool asks = prose_.clause_of(line->end - 1).asks();
    return asks && !is_spoken ? line->first : prose_.words.size();
  }

  // The request may come last: "… Summarise the above."
  void mark_text_above() {
    auto last = std::ranges::find_if_not(prose_.lines.rbegin(), prose_.lines.rend(), &Run::empty);
    if (last == prose_.lines.rend() || last->first == 0) {
      return;
    }
    const bool points = last->has(Cue::points);
    if ((points && last->has_any({Cue::wording, Cue::text})) ||
        (opens_with_request(*last) && prose_.times_in(*last).empty())) {
      blocks_.paint(0, last->first, last->has(Cue::wording) ? Frame::inert : Frame::quoted,
                    std::nullopt);
    }
  }

  Blocks& blocks_;
  const Prose& prose_;
  /// Before this word, the speaker has not yet said what they want done.
  std::size_t first_request_ = 0;
  /// A closing question that may be the writer's or the speaker's.
  std::optional<std::size_t> unsure_from_;
  bool in_mail_ = false;
  bool has_body_ = false;
};

}  // namespace

void mark_documents(Blocks& blocks) {
  Documents(blocks).mark();
}

}  // namespace nowline::discourse
