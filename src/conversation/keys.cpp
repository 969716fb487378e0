#include "conversation/keys.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "conversation/first_format.hpp"
#include "conversation/protocols/content.hpp"
#include "conversation/value_digest.hpp"
#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::conversation {
namespace {

constexpr std::size_t mark_bytes = 2;
constexpr std::size_t longest_marked = 128;
// Turns further back are found as the ancestors of later ones.
constexpr std::size_t most_probed = 1000;
constexpr std::size_t most_probed_in_every_form = 32;
// How many turns a client may drop between two that it keeps.
constexpr std::int64_t longest_omission = 1000;

// Clients change line ends, and parse and print a tool's arguments.
Digest digest_of_leaf(JsonValue leaf) {
  if (!leaf.is_string()) {
    return Digest::of({leaf.number() && !leaf.integer() ? fmt::to_string(*leaf.number())
                                                        : std::string(leaf.raw())});
  }
  const std::string_view words = text::trim(leaf.text());
  if (words.find('\r') == std::string_view::npos) {
    return Digest::of({words});
  }
  std::string plain;
  for (char last = 0; const char byte : words) {
    if (std::exchange(last, byte) != '\r' || byte != '\n') {
      plain += byte == '\r' ? '\n' : byte;
    }
  }
  return Digest::of({plain});
}

// The same for a string as for one part that holds it.
Digest digest_of_content(Digest digest, JsonValue content) {
  const auto add = [&digest](JsonValue part) {
    digest = Digest::of({digest.view(), digest_of_value(part, digest_of_leaf).view()});
  };
  for (const JsonValue part : content) {
    if (!part["cachePoint"]) {  // Clients move it on.
      add(text_of_part(part) ? text_of_part(part) : part);
    }
  }
  if (content.is_string()) {
    add(content);
  }
  return digest;
}

Digest digest_of_question(const Digest& scope, const Turn& turn) {
  Digest digest = turn.from_person ? digest_of_content(scope, turn.content) : scope;
  for (const ToolResult& result : turn.results) {
    digest = digest_of_content(Digest::of({digest.view(), result.call_id}), result.content);
  }
  return digest;
}

// Clients strip reasoning, and trim, wrap and join the rest.
std::string kept_text(const Answer& answer) {
  std::string kept = answer.spoken();
  std::size_t size = 0;
  for (const char byte : kept) {
    kept[size] = byte;
    size += static_cast<std::size_t>(static_cast<unsigned char>(byte) >
                                     ' ');  // A branch would often be wrong.
  }
  kept.resize(size);
  return kept;
}

Digest digest_of_arguments(std::string_view arguments) try {
  const JsonDocument parsed(arguments.empty() ? "{}" : arguments);
  return parsed.value() ? digest_of_value(parsed.value(), digest_of_leaf) : Digest::of({arguments});
} catch (const Error&) {
  return Digest::of({arguments});
}

std::string marks_of(const Digest& question, std::string_view kept) {
  std::string marks;
  for (std::size_t size = 1; size <= std::min(kept.size(), longest_marked); size *= 2) {
    marks += Digest::of({question.view(), kept.substr(0, size)}).first(mark_bytes);
  }
  return marks;
}

std::string with_answer(std::string open, const Answer& answer, std::string_view kept) {
  const std::string question = open.substr(0, key_end::question);
  Digest digest = Digest::of({question, kept});
  for (const ToolCall& call : answer.calls) {
    digest =
        Digest::of({digest.view(), call.id, call.name, digest_of_arguments(call.arguments).view()});
  }
  // An id says all, whichever other items the client has spelled out.
  digest = answer.reference.empty() ? digest : Digest::of({question, "item", answer.reference});
  constexpr std::size_t size = key_end::turn - key_end::question;
  open.replace(key_end::question, size, digest.first(size));
  return answer.signature ? open.insert(key_end::zone, Digest::of({*answer.signature}).first(4))
                          : open;
}

}  // namespace

std::string answered_key(std::string open, const Answer& answer) {
  return with_answer(std::move(open), answer, kept_text(answer));
}

TurnDigests TurnDigests::of(const Conversation& conversation, std::string_view source,
                            const Digest& scope, std::string_view zone, const TurnDigests* earlier,
                            std::size_t common) {
  TurnDigests all{.scope = scope, .zone = Digest::of({zone})};
  for (const JsonValue string : conversation.system) {
    all.system = digest_of_content(all.system, string);
  }
  const auto end_of = [&](std::size_t turn) {
    return static_cast<std::size_t>(conversation.turns[turn].message.raw().end() - source.begin());
  };
  std::size_t same = 0;
  while (earlier != nullptr && earlier->scope == scope &&
         same < std::min(earlier->turns.size(), conversation.turns.size()) &&
         earlier->turns[same]->end == end_of(same) && end_of(same) <= common) {
    ++same;
  }
  // An answer is whole only where the next message begins.
  const bool has_same_keys = same > 0 && earlier->system == all.system && earlier->zone == all.zone;
  all.turns.reserve(conversation.turns.size());
  if (has_same_keys) {
    std::ranges::copy(std::span(earlier->turns).first(same - 1), std::back_inserter(all.turns));
  }

  const Digest start = Digest::of({conversation.greeting ? kept_text(*conversation.greeting) : ""});
  const Answer none;
  for (std::size_t index = all.turns.size(); index < conversation.turns.size(); ++index) {
    const conversation::Turn& turn = conversation.turns[index];
    const Digest& previous = index == 0 ? start : all.turns.back()->previous;
    const Digest& history = index == 0 ? start : all.turns.back()->history;
    Turn own{end_of(index),
             index < same ? earlier->turns[index]->question : digest_of_question(scope, turn)};
    own.open.reserve(key_end::zone + 8 * mark_bytes);
    const auto add = [&own](const Digest& part, std::size_t end) {
      own.open += part.first(end - own.open.size());
    };
    add(own.question, key_end::question);
    add({}, key_end::turn);
    add(previous, key_end::previous);
    add(history, key_end::history);
    add(all.system, key_end::system);
    add(all.zone, key_end::zone);
    const Answer& answer = turn.answer ? *turn.answer : none;
    const std::string kept = kept_text(answer);
    own.answered = with_answer(own.open, answer, kept);
    own.open += marks_of(own.question, kept);

    // What comes before a message is the last turn that was answered, and all since.
    const std::string_view itself = std::string_view(own.answered).substr(0, key_end::turn);
    own.previous = Digest::of({turn.answer ? "" : previous.view(), itself});
    own.history = Digest::of({history.view(), itself});
    all.turns.push_back(std::make_shared<const Turn>(std::move(own)));
  }
  return all;
}

void TurnKeys::add_first_format() {
  first_format::Keys first(digests_.scope, digests_.zone);
  first_forms_.clear();
  for (const Turn& turn : conversation_.turns) {
    first_forms_.push_back(turn.answer ? first.next(turn) : std::pair<std::string, std::string>());
  }
}

TurnKeys::Forms TurnKeys::of(std::size_t turn) const {
  const TurnDigests::Turn& own = *digests_.turns[turn];
  return first_forms_.empty()
             ? Forms{own.answered, own.open}
             : Forms{own.answered, own.open, first_forms_[turn].first, first_forms_[turn].second};
}

void TurnKeys::keep_only_last() {
  digests_.turns = std::vector{digests_.turns.back()};
  std::exchange(first_forms_, {});
}

// A sentence with a digit may be the date or the time.
std::string TurnKeys::application() const {
  constexpr std::size_t reach = 1024;
  for (const JsonValue string : conversation_.system) {
    const std::string_view head = text::prefix(string.text(), reach);
    for (std::size_t begin = 0; begin < head.size();) {
      const std::size_t end =
          std::min({head.find_first_of(".!?\n", begin), head.find("。", begin), head.size()});
      const std::string_view sentence = text::trim(head.substr(begin, end - begin));
      if (text::length(sentence) > 3 && std::ranges::none_of(sentence, text::is_digit)) {
        return std::string(Digest::of({sentence}).first(4));
      }
      begin = end + (head.substr(end).starts_with("。") ? std::string_view("。").size() : 1);
    }
  }
  return {};
}

std::size_t TurnKeys::earlier() const {
  return digests_.turns.size() -
         (conversation_.turns.back().is_signed() || conversation_.is_repeated ? 0 : 1);
}

std::optional<Lookup> TurnKeys::lookup() const {
  const std::vector<Turn>& turns = conversation_.turns;
  Lookup lookup{.has_first_format = !first_forms_.empty()};
  if (!conversation_.held_as.empty()) {
    lookup.others.push_back({held(conversation_.held_as), key_end::turn});
  }
  if (!conversation_.resumes.empty()) {
    lookup.others.push_back({resumed(conversation_.resumes), key_end::turn});
  }
  lookup.others.reserve(std::min(earlier(), most_probed) + most_probed_in_every_form);
  for (std::size_t turn = earlier(); turn-- > earlier() - std::min(earlier(), most_probed);) {
    const auto [answered, open, first_answered, first_open] = of(turn);
    for (const std::string_view* key : {&answered, &open, &first_answered, &first_open}) {
      if (!key->empty() && (key == &answered || earlier() - turn <= most_probed_in_every_form)) {
        lookup.others.push_back({std::string(*key), key_end::turn});
      }
    }
    // Between that answer and a person's message there may be a turn that was stopped.
    const bool is_previous = turn + 1 == earlier() || !turns.back().from_person;
    if (!lookup.likely && turns[turn].answer && is_previous && !conversation_.is_repeated) {
      lookup.likely = {std::string(answered), key_end::history};
    }
  }
  if (earlier() > 0) {
    lookup.ancestors = longest_omission + std::ssize(turns) * 2 * Probe::few;
  }
  return lookup.others.empty() ? std::nullopt : std::optional(std::move(lookup));
}

std::string TurnKeys::held(std::string_view id) const {
  return std::string(Digest::of({digests_.scope.view(), "held", id}).view());
}

std::string TurnKeys::resumed(std::string_view token) const {
  // Some SDKs decode a token, and send it back in the other alphabet of Base64.
  std::string plain(token);
  std::erase_if(plain, [](char byte) { return !text::is_letter(byte) && !text::is_digit(byte); });
  return std::string(Digest::of({digests_.scope.view(), "resumed", plain}).view());
}

std::string TurnKeys::lead(std::size_t turn, std::size_t count) const {
  std::string digests;
  for (std::size_t earlier = turn - std::min(turn, count); earlier < turn; ++earlier) {
    digests += digests_.turns[earlier]->question.first(key_end::question);
  }
  return digests;
}

std::string TurnKeys::open_after(const Answer& seen) const {
  // With no marks, any answer would do.
  const std::string kept = kept_text(seen);
  return unanswered() + marks_of(digests_.turns.back()->question, kept.empty() ? " " : kept);
}

bool TurnKeys::may_have(std::size_t turn, std::string_view key) const {
  const std::optional<Answer>& answer = conversation_.turns[turn].answer;
  const std::string_view open = digests_.turns[turn]->open;
  constexpr std::size_t unmarked = key_end::zone + gist_bytes + name_bytes;
  if (!answer || key.size() <= unmarked || !key.starts_with(open.substr(0, key_end::turn))) {
    return true;
  }
  const std::string_view own = open.substr(key_end::zone);
  const std::string_view marks = key.substr(key_end::zone, key.size() - unmarked);
  // It may have added a word to say that it stopped.
  return answer->calls.empty() && own.size() <= marks.size() + mark_bytes &&
         (own.starts_with(marks) || marks.starts_with(own));
}

std::string request_of(const Entry& entry) {
  return json::As<json::Bytes>::to(
      entry.key.substr(entry.key.size() - std::min(entry.key.size(), name_bytes)));
}

}  // namespace nowline::conversation
