#include "conversation/first_format.hpp"

#include "conversation/protocols/content.hpp"
#include "conversation/value_digest.hpp"
#include "text/text.hpp"

namespace nowline::conversation::first_format {
namespace {

// A string with half of a surrogate pair was taken as it is spelled.
std::string_view spelling_of(JsonValue leaf) {
  return leaf.is_mended() ? leaf.raw().substr(1, leaf.raw().size() - 2) : leaf.text();
}

Digest digest_of_spelling(JsonValue leaf) {
  return Digest::of({leaf.is_string() ? spelling_of(leaf) : leaf.raw()});
}

Digest digest_of_parts(std::string_view kind, JsonValue content) {
  Digest digest;
  if (!content.is_array()) {
    return Digest::of({kind, digest.view(), text::trim(spelling_of(content))});
  }
  for (const JsonValue part : content) {
    const JsonValue text = text_of_part(part);
    digest = text
                 ? Digest::of({kind, digest.view(), text::trim(spelling_of(text))})
                 : Digest::of(
                       {kind, digest.view(), {}, digest_of_value(part, digest_of_spelling).view()});
  }
  return digest;
}

}  // namespace

std::string answered_key(std::string_view open, const Answer& answer) {
  constexpr std::string_view end_of_thought = "</think>";
  const std::string_view said = answer.text;
  const std::size_t end = said.find(end_of_thought);
  Digest digest = Digest::of(
      {text::trim(said.substr(end == std::string::npos ? 0 : end + end_of_thought.size()))});
  for (const ToolCall& call : answer.calls) {
    digest = Digest::of({digest.view(), call.id, call.name});
  }
  const std::size_t turn = digest.bytes.size();
  return std::string(Digest::of({open.substr(0, turn), digest.view()}).view())
      .append(open.substr(turn));
}

std::pair<std::string, std::string> Keys::next(const Turn& turn) {
  const Digest message =
      turn.from_person || turn.results.empty()
          ? digest_of_parts("person", turn.content)
          : Digest::of({turn.results.back().call_id,
                        digest_of_parts("tool", turn.results.back().content).view()});
  std::string open(Digest::of({scope_.view(), message.view()}).view());
  open.append(previous_.first(4)).append(history_.first(8)).append(zone_.first(4));
  std::string answered = answered_key(open, turn.answer.value());
  answered.copy(previous_.bytes.data(), previous_.bytes.size());
  history_ = Digest::of({history_.view(), previous_.view()});
  return {std::move(answered), std::move(open)};
}

// Three flags, the date line and the guard, on a line each.
std::optional<Setup> setup_in(std::string_view encoded) {
  if (encoded.starts_with('{')) {
    return std::nullopt;
  }
  const std::size_t date = encoded.find('\n') + 1;
  const std::size_t guard = encoded.find('\n', date) + 1;
  return Setup{std::string(encoded.substr(guard)),
               std::string(encoded.substr(date, guard - 1 - date)),
               encoded.at(0) == '1' ? "zh" : "en", encoded.at(1) == '1', encoded.at(2) == '1'};
}

// A heading, and then the only lines of a note that begin with a brace.
std::optional<Quotation> quotation_in(std::string_view note) {
  const std::size_t first = note.find("\n{");
  if (first == std::string_view::npos) {
    return std::nullopt;
  }
  Quotation quotation{.begin = note.rfind('\n', first - 1)};
  for (const std::string_view line :
       text::split(note.substr(first, note.rfind('<') - first), '\n')) {
    const JsonDocument passage(line);
    quotation.passages.push_back(
        Quoted::of(std::string(passage.root()["id"].text()), -1, passage.root()["text"].text()));
  }
  return quotation;
}

}  // namespace nowline::conversation::first_format
