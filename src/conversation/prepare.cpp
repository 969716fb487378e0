#include "conversation/prepare.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/claims.hpp"
#include "check/prompt_time.hpp"
#include "conversation/news.hpp"
#include "conversation/said.hpp"
#include "discourse/injected.hpp"
#include "language/skimmer.hpp"
#include "nowline/language.hpp"
#include "prompt/guard.hpp"
#include "prompt/note.hpp"
#include "text/text.hpp"
#include "time/every_zone.hpp"

namespace nowline::conversation {
namespace {

constexpr std::chrono::minutes tool_note_interval{15};

class Preparation {
 public:
  Preparation(const Protocol& protocol, std::string_view source, JsonValue body,
              const Conversation& conversation, const Recalled& recalled, const Question& question,
              const TimeContext& context, const Policy& policy, const PrepareOptions& options)
      : protocol_(protocol),
        body_(body),
        conversation_(conversation),
        recalled_(recalled),
        question_(question),
        context_(context),
        policy_(policy),
        options_(options),
        result_{Splices(source)} {}

  Prepared run() {
    const bool unknown_before_signed =
        is_signed_after([](const Turn& turn, const auto& entry) { return turn.answer && !entry; });
    const Setup setup =
        recalled_.setup ? running_setup(*recalled_.setup) : new_setup(unknown_before_signed);
    // Signed reasoning at the very end holds the newest note in place, but not for ever.
    const auto& continued = recalled_.entries.back();
    const bool is_outdated = continued && !conversation_.is_repeated && is_due_a_note(*continued);
    const bool has_moved_guard = conversation_.has_fixed_lead && !setup.follows_lead;
    const bool may_be_refused =
        unknown_before_signed || is_outdated ||
        is_signed_after([&](const Turn& /*turn*/, const auto& entry) {
          return recalled_.withholds || has_moved_guard || (entry && entry->details.lacked);
        });
    Splices tolerating = result_.splices;
    if (may_be_refused) {
      result_.tolerance = protocol_.tolerate_changed_prefix(body_, tolerating);
    }
    renews_note_ = is_outdated && (result_.tolerance.is_asked || !protocol_.reasoning_binds_prefix);

    edit_system_prompt(setup);
    reconcile(setup);
    restore_notes();
    result_.note = last_noted_ != nullptr ? last_noted_->note : "";
    result_.asked_at = news_.asked_at;
    result_.read = news_.question_in(context_.zone());
    look_for_pasted_history();
    if (continued && !renews_note_) {
      result_.entry = *continued;
      result_.entry.id = 0;
      result_.gist = Digest::of({gist_of(*continued)});
    } else {
      add_newest_note(setup);
    }
    if (may_be_refused && !result_.tolerance.is_sure &&
        !protocol_.drop_reasoning(body_, result_.last_resort.emplace(result_.splices))) {
      result_.last_resort.reset();
    }
    result_.splices.add(tolerating);
    result_.encoded_setup = json::text_of(setup);
    result_.entry.setup = std::string(Digest::of({result_.encoded_setup}).view());
    return std::move(result_);
  }

 private:
  // Whether signed reasoning comes with or after a turn whose prefix may have been another.
  template <class Test>
  bool is_signed_after(const Test& may_differ) const {
    bool differs = false;
    for (std::size_t turn = 0; turn < conversation_.turns.size(); ++turn) {
      differs = differs || may_differ(conversation_.turns[turn], recalled_.entries[turn]);
      if (differs && conversation_.turns[turn].is_signed()) {
        return true;
      }
    }
    return false;
  }

  bool binds_prefix() const {
    return conversation_.asks_for_signed_reasoning ||
           std::ranges::any_of(conversation_.turns, &Turn::is_signed);
  }

  std::string guard_in(const Language& language) const {
    const auto& cutoff = options_.knowledge_cutoff;
    return options_.memo.of(
        {"guard", language.tag, options_.notes == prompt::Notes::clock ? "clock" : "",
         cutoff ? cutoff->iso() : ""},
        [&] { return prompt::guard(language.wording(), policy_, options_.notes, cutoff); });
  }

  Setup new_setup(bool unknown_before_signed) const {
    // By the application's language and not the user's, so that all its users share one prefix.
    const Language& language = Language::of(
        policy_.locale, conversation_.system.empty() ? "" : conversation_.system.front().text());
    const Wording& wording = language.wording();
    const bool began_elsewhere =
        !conversation_.held_as.empty() && !conversation_.held_in_place && !recalled_.blind;
    Setup setup{.guard = guard_in(language),
                .language = std::string(language.tag),
                .guard_in_note = unknown_before_signed || began_elsewhere ||
                                 conversation_.system_is_held || conversation_.refuses_system,
                .follows_lead = conversation_.has_fixed_lead ? std::optional(true) : std::nullopt};
    setup.moves_clock = options_.move_clock_time && !setup.guard_in_note;
    if (options_.placement == Placement::system && !setup.guard_in_note) {
      setup.date_line = prompt::date_line(wording, context_, binds_prefix());
    }
    return setup;
  }

  Setup running_setup(Setup setup) const {
    if (!setup.date_line.empty() && !conversation_.is_repeated &&
        !std::ranges::any_of(conversation_.turns, &Turn::is_signed)) {
      setup.date_line =
          prompt::date_line(Language::named(setup.language).wording(), context_, binds_prefix());
    }
    setup.guard_in_note = setup.guard_in_note || conversation_.refuses_system;
    return setup;
  }

  // With no zone, a day that is today anywhere is not stale.
  template <class IsStale>
  bool is_stale_everywhere(std::string_view text, Instant at, const IsStale& is_stale) const {
    return options_.knows_zone || std::ranges::all_of(farthest_zones(), [&](const Zone& zone) {
             const TimeContext there(at, zone);
             return static_cast<bool>(is_stale(text, Skimmer().scan(text, there, policy_), there));
           });
  }

  // System prompts seldom change, and take far longer to read than to hash.
  check::PromptTime time_in_prompt(std::string_view text) {
    const Digest key = options_.memo.key({"prompt", text, std::to_string(skimmer_.reach_in(text)),
                                          context_.zone().name(), context_.today().iso(),
                                          Zone::utc().at(context_.as_of()).date.iso()});
    if (const auto known = options_.memo.find<check::PromptTime>(key)) {
      skimmer_.pass_over(text);
      return *known;
    }
    check::PromptTime found =
        check::time_in_prompt(text, skimmer_.scan(text, context_, policy_), context_, policy_);
    if (found.holds_all_day) {
      options_.memo.keep(key, std::make_shared<const check::PromptTime>(found),
                         sizeof found + found.clock_bytes.size() * sizeof(Span));
    }
    return found;
  }

  // The string without its clock times if they are to move. Nothing if it stays as it is.
  std::optional<std::string> inspect_system_string(std::string_view text, const Setup& setup) {
    const check::PromptTime found = time_in_prompt(text);
    // An agent that runs over midnight adds the new date in a later message.
    if (found.names_today) {
      const auto is_stale = [this](const auto&... given) {
        return !check::time_in_prompt(given..., policy_).stale_today.empty();
      };
      const bool is_true =
          found.stale_today.empty() || !is_stale_everywhere(text, context_.as_of(), is_stale);
      result_.stale_in_prompt = is_true ? "" : found.stale_today;
    }
    result_.clock_in_prompt = result_.clock_in_prompt || !found.clock_bytes.empty();
    if (!setup.moves_clock || found.clock_bytes.empty()) {
      return std::nullopt;
    }

    std::string edited;
    std::size_t copied = 0;
    for (const Span clock : found.clock_bytes) {
      edited.append(text, copied, clock.begin - copied)
          .append(Language::named(setup.language).wording().say("moved_clock"));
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

  void reconcile(const Setup& setup) {
    Divergence divergence{
        .result = Language::named(setup.language).wording().list("withheld_result").front()};
    if (recalled_.latest && !conversation_.held_as.empty()) {
      divergence.held_as = recalled_.latest->details.held_as;
      divergence.withheld = recalled_.latest->details.withheld;
      divergence.custom = recalled_.latest->details.withheld_custom;
    }
    protocol_.reconcile(body_, divergence, result_.splices);
  }

  void append_note(const Turn& turn, const Entry& entry) {
    if (!entry.note.empty() && protocol_.takes_note(turn)) {
      protocol_.add_note(turn, entry.note, entry.note_is_part, result_.splices);
    }
  }

  void restore_notes() {
    for (std::size_t turn = 0; turn < conversation_.turns.size() - (renews_note_ ? 1 : 0); ++turn) {
      if (const auto& entry = recalled_.entries[turn]) {
        append_note(conversation_.turns[turn], *entry);
        last_noted_ = entry->note.empty() ? last_noted_ : entry.get();
        if (!entry->follow_up.empty()) {
          protocol_.add_follow_up(body_, conversation_.turns[turn], entry->follow_up,
                                  result_.splices);
        }
      }
    }
  }

  // In a tool loop that crosses midnight, "today" still means the day on which it was said.
  std::vector<check::Message> last_turns() const {
    constexpr std::size_t reach = 4;
    const std::size_t first = question_.turn - std::min(question_.turn, reach);
    // A long run would read them all again after each call, and a sum from a part may be wrong.
    constexpr std::size_t most_result_bytes = std::size_t{64} << 10U;
    std::size_t size = 0;
    for (const Turn& turn : std::span(conversation_.turns).subspan(first)) {
      for (const ToolResult& result : turn.results) {
        size += result.content.raw().size();
      }
    }
    if (size > most_result_bytes) {
      return {};
    }
    const auto occasion_of = [this](std::size_t turn) {
      const auto& entry = recalled_.entries[turn];
      return Occasion{
          entry ? std::optional(entry->as_of)
                : (turn >= question_.turn ? std::optional(news_.asked_at) : std::nullopt)};
    };
    return dialogue_of(conversation_, occasion_of, {}, first);
  }

  News news() const {
    const auto& entry = recalled_.entries[question_.turn];
    const auto before = [this] {
      return said_before(conversation_, recalled_, question_.turn - question_.lead);
    };
    return {.policy = policy_,
            .notes = options_.notes,
            .now = context_.as_of(),
            .asked_at = entry ? entry->as_of : context_.as_of(),
            .is_asked = question_.is_new,
            .results = unseen_results(conversation_, recalled_),
            .dialogue = [this] { return last_turns(); },
            .may_have_limits = [this] { return may_have_limits(); },
            .memo = options_.memo,
            .words = {question_.text, before, policy_, options_.memo}};
  }

  // A time limit is stated in the system prompt, or in a short text that a tool has fetched.
  bool may_have_limits() const {
    const auto has_digit = [](JsonValue string) {
      return std::ranges::any_of(string.text(), text::is_digit);
    };
    const auto states_one = [this](JsonValue string) {
      return check::states_limit(string.text(), policy_, options_.memo);
    };
    const auto may_be_policy = [](const Turn& turn) {
      return std::ranges::any_of(turn.results, [](const ToolResult& result) {
        return std::ranges::any_of(result.texts(), check::may_be_policy);
      });
    };
    return std::ranges::any_of(conversation_.system, has_digit) &&
           (std::ranges::any_of(conversation_.system, states_one) ||
            std::ranges::any_of(conversation_.turns, may_be_policy));
  }

  // Workflow tools paste their memory into one message, or replay turns that the ledger never saw.
  void look_for_pasted_history() {
    const std::string_view question = question_.text;
    const TimeContext asked(result_.asked_at, context_.zone());
    const std::vector<Mention> alone = check::may_hold_claim(question, result_.read.facts)
                                           ? Skimmer().scan(question, asked, policy_)
                                           : std::vector<Mention>();
    if (const auto claim = check::stale_claim(question, alone, asked);
        claim && is_stale_everywhere(question, result_.asked_at, check::stale_claim)) {
      // A pasted text may say what its own today was, and a puzzle may suppose one.
      const auto stated =
          std::ranges::find(result_.read.facts, claim->stated->bytes, &Mention::bytes);
      const bool is_invented =
          stated != result_.read.facts.end() && stated->frame == discourse::Frame::inert;
      result_.stale_in_memory = is_invented ? "" : claim->stated->text;
      // The pasted lines were not said now, so only the last line's words are ours to resolve.
      const std::size_t last_line = question.rfind('\n', question.find_last_not_of(" \r\n")) + 1;
      std::erase_if(result_.read.facts, [&](const discourse::Fact& fact) {
        return fact.bytes.begin < last_line && !fact.footing.written_at;
      });
    }

    constexpr std::size_t most_turns = 50;
    const std::size_t count = conversation_.turns.size() - 1;
    // A note also dates the messages that came just before its own.
    std::size_t first_dated = question_.turn - question_.lead;
    for (std::size_t turn = count;
         turn-- > count - std::min(count, most_turns) && result_.stale_in_memory.empty();) {
      const Turn& earlier = conversation_.turns[turn];
      if (const auto& entry = recalled_.entries[turn]) {
        first_dated = turn - std::min(turn, entry->details.lead.size() / key_end::question);
      } else if (earlier.answer || turn < first_dated) {
        const std::string said = fmt::format("{}\n\n{}", fmt::join(earlier.texts(false), "\n\n"),
                                             earlier.answer ? earlier.answer->spoken() : "");
        const std::vector<Mention> mentions = skimmer_.scan(said, context_, policy_);
        const auto claim = check::stale_claim(said, mentions, context_);
        result_.stale_in_memory =
            claim && is_stale_everywhere(said, context_.as_of(), check::stale_claim)
                ? claim->stated->text
                : "";
      }
    }
  }

  bool is_due_a_note(const Entry& last) const {
    return last.zone != context_.zone().name() ||
           context_.zone().at(last.noted_at).date != context_.today() ||
           std::chrono::abs(context_.as_of() - last.noted_at) >= tool_note_interval;
  }

  bool needs_note() const {
    const bool is_held = recalled_.latest && !conversation_.held_as.empty();
    const Entry* in_sight = is_held ? recalled_.latest.get() : last_noted_;
    return question_.is_new || renews_note_ || in_sight == nullptr || is_due_a_note(*in_sight);
  }

  bool guard_in_sight(const Setup& setup) const {
    const auto holds_guard = [&setup](const auto& entry) {
      return entry && entry->note.find(setup.guard) != std::string::npos;
    };
    return !setup.guard_in_note || std::ranges::any_of(recalled_.entries, holds_guard) ||
           (recalled_.latest && !conversation_.held_as.empty() &&
            recalled_.latest->noted_at != Instant());
  }

  void add_newest_note(const Setup& setup) {
    const Passages& passages = options_.passages;
    const Turn& turn = conversation_.turns.back();
    const auto& latest = recalled_.latest;
    Entry& entry = result_.entry;
    entry = {.settled = !recalled_.blind && !recalled_.has_gaps &&
                        (!latest || latest->id != 0 || latest->is_journaled),
             .note_is_part = protocol_.note_is_part(turn),
             .as_of = context_.as_of(),
             .noted_at = latest ? latest->noted_at : Instant(),
             .zone = context_.zone().name(),
             .details = {.blind = recalled_.blind,
                         .lacked = (recalled_.has_gaps || recalled_.withholds) && binds_prefix()}};
    if (latest) {
      entry.set_parent(*latest);
    }
    const bool explains = options_.notes == prompt::Notes::dates;
    const discourse::Understanding told = news_.told_in(context_.zone(), result_.read);
    // Nothing may change before signed reasoning, even in a turn that the model is to go on with.
    if (!protocol_.takes_note(turn) || (options_.job == Job::compact && turn.answer) ||
        (turn.is_signed() && !renews_note_ && protocol_.reasoning_binds_prefix) ||
        (!needs_note() && (told.facts.empty() || !options_.knows_zone))) {
      return;
    }

    const Wording& wording = Language::of(policy_.locale, question_.text).wording();
    const std::string_view stale =
        result_.stale_in_memory.empty() ? result_.stale_in_prompt : result_.stale_in_memory;
    prompt::NoteFacts facts = news_.facts_for(told, options_.knows_zone);
    facts.stale_today = explains ? stale : "";
    facts.passages = passages.lines;
    facts.guard = guard_in_sight(setup) ? std::string_view() : setup.guard;
    const TimeContext that_day(context_.zone().start_of(context_.today()), context_.zone());
    const std::vector<std::string> lines = prompt::lines_of(wording, context_.zone(), facts);
    result_.gist = Digest::of({prompt::note(wording, that_day, facts, lines)});

    facts.previous_turn = question_.is_new && explains ? recalled_.previous_turn : std::nullopt;
    facts.application_clock = application_clock_;
    entry.noted_at = context_.as_of();
    entry.note = result_.note = prompt::note(wording, context_, facts, lines);
    if (!passages.quoted.passages.empty()) {
      entry.details.quotation.emplace(passages.quoted).begin =
          entry.note.size() - prompt::note_end.size() - passages.lines.size() - 1;
    }
    append_note(turn, entry);
  }

  const Protocol& protocol_;
  JsonValue body_;
  const Conversation& conversation_;
  const Recalled& recalled_;
  const Question& question_;
  const TimeContext& context_;
  const Policy& policy_;
  const PrepareOptions& options_;
  const News news_ = news();
  Prepared result_;
  Skimmer skimmer_;
  bool renews_note_ = false;
  /// Of the newest note that was put back.
  const Entry* last_noted_ = nullptr;
  std::string_view application_clock_;
};

}  // namespace

Question Question::of(const Conversation& conversation, const Recalled& recalled) {
  const std::vector<Turn>& turns = conversation.turns;
  const auto ends_run = [&](std::size_t turn) {
    return turn + 1 == turns.size() || turns[turn].answer || recalled.entries[turn];
  };
  Question question;
  std::vector<std::string_view> texts;
  bool is_found = false;
  for (std::size_t turn = turns.size(); turn-- > 0 && !(is_found && ends_run(turn));) {
    question.turn = ends_run(turn) ? turn : question.turn;
    if (turns[turn].from_person) {
      std::ranges::reverse_copy(turns[turn].texts(false), std::back_inserter(texts));
      question.lead = question.turn - turn;
      is_found = true;
    }
  }
  if (!texts.empty() && !discourse::is_tagged_context(texts.front())) {
    std::erase_if(texts, discourse::is_tagged_context);
  }
  question.text = fmt::format("{}", fmt::join(texts.rbegin(), texts.rend(), "\n\n"));
  question.is_new = is_found && question.turn + 1 == turns.size() && !recalled.entries.back();
  return question;
}

Prepared prepare(const Protocol& protocol, std::string_view source, JsonValue body,
                 const Conversation& conversation, const Recalled& recalled,
                 const Question& question, const TimeContext& context, const Policy& policy,
                 const PrepareOptions& options) {
  return Preparation(protocol, source, body, conversation, recalled, question, context, policy,
                     options)
      .run();
}

}  // namespace nowline::conversation
