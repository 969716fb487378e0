#include "conversation/prepare.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "conversation/protocols/content.hpp"
#include "nowline/language.hpp"
#include "prompt/guard.hpp"
#include "prompt/note.hpp"

namespace nowline::conversation {
namespace {

constexpr std::chrono::minutes tool_note_interval{15};

bool is_signed(const Turn& turn) {
  return turn.answer && turn.answer->has_signed_reasoning;
}

bool takes_note(const Turn& turn) {
  return turn.content.is_string() || turn.content.is_array();
}

class Preparation {
 public:
  Preparation(const Protocol& protocol, std::string_view source, JsonValue body,
              const Conversation& conversation, const Recalled& recalled,
              const TimeContext& context, const Policy& policy)
      : protocol_(protocol),
        body_(body),
        conversation_(conversation),
        recalled_(recalled),
        context_(context),
        policy_(policy),
        result_{Splices(source)} {}

  Prepared run(const PrepareOptions& options) {
    const bool unknown_before_signed = has_unknown_turn_before_signed_reasoning();
    const Setup setup = recalled_.latest ? running_setup(recalled_.latest->setup)
                                         : new_setup(options, unknown_before_signed);
    if (unknown_before_signed) {
      result_.beta = protocol_.tolerate_changed_prefix(body_, result_.splices);
    }

    edit_system_prompt(setup);
    restore_notes();
    read_question();
    look_for_pasted_history();
    if (const auto& continued = recalled_.entries.back()) {
      result_.entry = *continued;
      result_.entry.setup = setup.encode();
    } else {
      add_newest_note(setup, options);
    }
    return std::move(result_);
  }

 private:
  bool has_unknown_turn_before_signed_reasoning() const {
    bool unknown = false;
    for (std::size_t turn = 0; turn < conversation_.turns.size(); ++turn) {
      unknown = unknown || !recalled_.entries[turn];
      if (unknown && is_signed(conversation_.turns[turn])) {
        return true;
      }
    }
    return false;
  }

  bool binds_prefix() const {
    return conversation_.asks_for_signed_reasoning ||
           std::ranges::any_of(conversation_.turns, is_signed);
  }

  Setup new_setup(const PrepareOptions& options, bool unknown_before_signed) const {
    // By the application's language and not the user's, so that all its users share one prefix.
    const Language& language = Language::of(
        policy_.locale, conversation_.system.empty() ? "" : conversation_.system.front().text());
    const Wording& wording = language.wording();
    const bool began_elsewhere = !conversation_.held_as.empty() && !conversation_.held_in_place;
    Setup setup{
        .guard = prompt::guard(wording, policy_, options.knowledge_cutoff),
        .language = &language,
        .guard_in_note = unknown_before_signed || began_elsewhere || conversation_.system_is_held};
    setup.moves_clock = options.move_clock_time && !setup.guard_in_note;
    if (options.placement == Placement::system && !setup.guard_in_note) {
      setup.date_line = prompt::date_line(wording, context_, binds_prefix());
    }
    return setup;
  }

  Setup running_setup(std::string_view encoded) const {
    Setup setup = Setup::decode(encoded);
    if (!setup.date_line.empty() && !std::ranges::any_of(conversation_.turns, is_signed)) {
      setup.date_line = prompt::date_line(setup.language->wording(), context_, binds_prefix());
    }
    return setup;
  }

  // The string without its clock times if they are to move. Nothing if it stays as it is.
  std::optional<std::string> inspect_system_string(std::string_view text, const Setup& setup) {
    const check::PromptTime found =
        check::time_in_prompt(text, scan(text, context_, policy_), context_);
    if (!found.stale_today.empty()) {
      result_.stale_in_prompt = found.stale_today;
    }
    result_.clock_in_prompt = result_.clock_in_prompt || !found.clock_bytes.empty();
    if (!setup.moves_clock || found.clock_bytes.empty()) {
      return std::nullopt;
    }

    std::string edited;
    std::size_t copied = 0;
    for (const Span clock : found.clock_bytes) {
      edited.append(text, copied, clock.begin - copied)
          .append(setup.language->wording().say("moved_clock"));
      application_clock_ = text.substr(clock.begin, clock.end - clock.begin);
      copied = clock.end;
    }
    return edited.append(text, copied);
  }

  void edit_system_prompt(const Setup& setup) {
    const std::string preamble =
        setup.date_line.empty() ? setup.guard : setup.date_line + '\n' + setup.guard;
    const JsonValue start = setup.guard_in_note ? JsonValue() : protocol_.system_start(body_);
    if (!start && !setup.guard_in_note) {
      protocol_.add_system(body_, preamble, result_.splices);
    }

    for (const JsonValue string : conversation_.system) {
      const std::string lead = string.raw().data() == start.raw().data() ? preamble + "\n\n" : "";
      if (const auto edited = inspect_system_string(string.text(), setup)) {
        result_.splices.replace(string, json_string(lead + *edited));
      } else if (!lead.empty()) {
        result_.splices.prepend_text(string, lead);
      }
    }
  }

  // A note keeps the form that it first had, even if the client has changed the content's.
  void append_note(const Turn& turn, const Entry& entry) {
    if (entry.note.empty() || !takes_note(turn)) {
      return;
    }
    const JsonValue last = turn.content.is_string() ? turn.content : turn.content.back()["text"];
    if (!entry.note_is_part && last.is_string()) {
      result_.splices.append_text(last, "\n\n" + entry.note);
      return;
    }
    const std::string part = text_part(protocol_.text_part_type, entry.note);
    if (turn.content.is_array()) {
      result_.splices.append_element(turn.content, part);
    } else {
      result_.splices.wrap(turn.content,
                           fmt::format(R"([{{"type":"{}","text":)", protocol_.text_part_type),
                           "}," + part + ']');
    }
  }

  void restore_notes() {
    for (std::size_t turn = 0; turn < conversation_.turns.size(); ++turn) {
      if (const auto& entry = recalled_.entries[turn]) {
        append_note(conversation_.turns[turn], *entry);
        result_.note = entry->note.empty() ? result_.note : entry->note;
        if (!entry->follow_up.empty()) {
          protocol_.add_follow_up(conversation_.turns[turn], entry->follow_up, result_.splices);
        }
      }
    }
  }

  // In a tool loop that crosses midnight, "today" still means the day on which it was said.
  void read_question() {
    result_.asked_at = context_.as_of();
    for (std::size_t turn = conversation_.turns.size(); turn-- > 0;) {
      if (conversation_.turns[turn].from_person) {
        const auto& entry = recalled_.entries[turn];
        result_.question = fmt::format("{}", fmt::join(conversation_.turns[turn].said, "\n\n"));
        result_.asked_at = entry ? entry->as_of : context_.as_of();
        result_.mentions =
            scan(result_.question, TimeContext(result_.asked_at, context_.zone()), policy_);
        return;
      }
    }
  }

  // Workflow tools paste their memory into one message, or replay turns that the ledger never saw.
  void look_for_pasted_history() {
    const std::string_view question = result_.question;
    const TimeContext asked(result_.asked_at, context_.zone());
    if (const auto claim = check::stale_claim(question, result_.mentions, asked)) {
      result_.stale_in_memory = claim->stated->text;
      // The pasted lines were not said now, so only the last line's words are ours to resolve.
      const std::size_t last_line = question.rfind('\n', question.find_last_not_of(" \r\n")) + 1;
      std::erase_if(result_.mentions,
                    [&](const Mention& mention) { return mention.bytes.begin < last_line; });
    }

    // Words that `history` has anchored have their dates already.
    std::erase_if(result_.mentions, [&](const Mention& mention) {
      return mention.relative && check::is_anchored(question, mention);
    });

    constexpr std::size_t most_turns = 50;
    const std::size_t count = conversation_.turns.size() - 1;
    for (std::size_t turn = count;
         turn-- > count - std::min(count, most_turns) && result_.stale_in_memory.empty();) {
      if (const Turn& earlier = conversation_.turns[turn]; !recalled_.entries[turn]) {
        const std::string said = fmt::format("{}\n\n{}", fmt::join(earlier.said, "\n\n"),
                                             earlier.answer ? earlier.answer->spoken() : "");
        result_.stale_in_memory = check::stale_today_in(said, context_, policy_);
      }
    }
  }

  bool needs_note(const Turn& turn) const {
    const auto& latest = recalled_.latest;
    const bool note_in_sight = !result_.note.empty() || !conversation_.held_as.empty();
    return turn.from_person || !latest || !note_in_sight ||
           latest->zone != context_.zone().name() ||
           context_.zone().at(latest->noted_at).date != context_.today() ||
           std::chrono::abs(context_.as_of() - latest->noted_at) >= tool_note_interval;
  }

  bool guard_in_sight(const Setup& setup) const {
    const auto holds_guard = [&setup](const auto& entry) {
      return entry && entry->note.find(setup.guard) != std::string::npos;
    };
    return !setup.guard_in_note || std::ranges::any_of(recalled_.entries, holds_guard) ||
           (recalled_.latest && !conversation_.held_as.empty());
  }

  void add_newest_note(const Setup& setup, const PrepareOptions& options) {
    const Turn& turn = conversation_.turns.back();
    const auto& latest = recalled_.latest;
    Entry& entry = result_.entry;
    entry = {.parent = latest ? latest->id : 0,
             .setup = setup.encode(),
             .note_is_part = protocol_.note_is_part(turn),
             .as_of = context_.as_of(),
             .noted_at = latest ? latest->noted_at : Instant(),
             .zone = context_.zone().name()};
    // Nothing may change before signed reasoning, even in a turn that the model is to go on with.
    if (!takes_note(turn) || is_signed(turn) || !needs_note(turn)) {
      return;
    }

    const bool after_known_turn = latest && recalled_.latest_is_previous && turn.from_person;
    entry.noted_at = context_.as_of();
    entry.note = prompt::note(
        Language::of(policy_.locale, result_.question).wording(), context_,
        {.mentions = turn.from_person ? std::span(result_.mentions) : std::span<Mention>(),
         .previous_turn = after_known_turn ? std::optional(latest->as_of) : std::nullopt,
         .application_clock = application_clock_,
         .stale_today =
             result_.stale_in_memory.empty() ? result_.stale_in_prompt : result_.stale_in_memory,
         .passages = turn.from_person && options.retrieve ? options.retrieve(result_.question) : "",
         .guard = guard_in_sight(setup) ? std::string_view() : setup.guard});
    result_.note = entry.note;
    append_note(turn, entry);
  }

  const Protocol& protocol_;
  JsonValue body_;
  const Conversation& conversation_;
  const Recalled& recalled_;
  const TimeContext& context_;
  const Policy& policy_;
  Prepared result_;
  std::string_view application_clock_;
};

}  // namespace

Prepared prepare(const Protocol& protocol, std::string_view source, JsonValue body,
                 const Conversation& conversation, const Recalled& recalled,
                 const TimeContext& context, const Policy& policy, const PrepareOptions& options) {
  return Preparation(protocol, source, body, conversation, recalled, context, policy).run(options);
}

}  // namespace nowline::conversation
