#include "fuzz/targets.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "adapters/mcp.hpp"
#include "call/call.hpp"
#include "check/evidence.hpp"
#include "check/needs.hpp"
#include "conversation/said.hpp"
#include "files/page.hpp"
#include "lint/lint.hpp"
#include "memory/age.hpp"
#include "nowline/check.hpp"
#include "nowline/error.hpp"
#include "prompt/note.hpp"
#include "retrieval/heading.hpp"
#include "retrieval/question.hpp"
#include "scratch_folder.hpp"
#include "text/text.hpp"

namespace nowline::fuzz {
namespace {

using namespace conversation;

void require(bool holds, std::string_view promise, std::string_view subject = {}) {
  if (!holds) {
    throw std::logic_error(std::string(promise) + ": " + std::string(subject));
  }
}

bool is_utf8(std::string_view text) {
  try {
    text::require_readable(text);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// The input's length picks the setting, so that an input file is plain text.
const TimeContext& context_for(std::string_view input) {
  const auto at = [](std::string_view instant, std::string_view zone) {
    return TimeContext(parse_instant(instant), Zone::parse(zone));
  };
  static const std::array contexts = {
      at("2026-03-22T16:30:00Z", "Asia/Shanghai"), at("2026-11-01T05:30:00Z", "America/New_York"),
      at("2011-12-29T12:00:00Z", "Pacific/Apia"), at("9999-12-29T00:00:00Z", "UTC"),
      at("0001-01-03T00:00:00Z", "Europe/London")};
  return contexts.at(input.size() % contexts.size());
}

const Policy& policy_for(std::string_view input) {
  static const std::array policies = {
      Policy{}, Policy{.prefer = Prefer::future, .locale = Locale::parse("zh-CN")},
      Policy{.week_start = Weekday::sunday,
             .prefer = Prefer::past,
             .fiscal_year_start = 10,
             .locale = Locale::parse("en-US")}};
  return policies.at(input.size() % policies.size());
}

void require_sound(const Resolution& resolution) {
  std::vector<Reading> readings = resolution.candidates;
  if (resolution.reading) {
    readings.push_back(*resolution.reading);
  }
  for (const auto& [kind, grain, range, instants] : readings) {
    require(!range.start || !range.end || *range.start <= *range.end, "A range is ordered",
            resolution.text);
    require(
        range.start.value_or(Date()).is_supported() && range.end.value_or(Date()).is_supported(),
        "A range is within the supported years", resolution.text);
  }
  require(resolution.status == Status::resolved || !resolution.reason.empty(),
          "A refusal has a reason", resolution.text);
}

void expressions(std::string_view text) {
  if (!is_utf8(text)) {
    return;
  }
  const TimeContext& context = context_for(text);
  const Policy& policy = policy_for(text);
  require_sound(resolve(text, context, policy));

  std::size_t read_to = 0;
  const std::vector<Mention> mentions = scan(text, context, policy);
  for (const Mention& mention : mentions) {
    const auto [begin, end] = mention.bytes;
    require(begin >= read_to && text.substr(begin, end - begin) == mention.text,
            "Mentions are in order, and quote the text", mention.text);
    require_sound(mention);
    read_to = end;
  }
  anchor(text, context, policy);
  check_answer(text, Expectation::of_question(text, context, policy), context, policy);
}

// Messages are set apart by a tab, and the last is also taken for a tool's result.
void conversations(std::string_view input) {
  if (!is_utf8(input)) {
    return;
  }
  using discourse::Speaker;
  const TimeContext& context = context_for(input);
  discourse::Reader reader(context, policy_for(input));
  const auto read = [&](Speaker speaker, std::string_view text) {
    for (const discourse::Fact& fact : reader.read(speaker, text, context.as_of())) {
      require(text.substr(fact.bytes.begin, fact.bytes.end - fact.bytes.begin) == fact.text,
              "A fact quotes the text", fact.text);
      require_sound(fact);
    }
  };
  const std::vector<std::string_view> messages = text::split(input, '\t');
  for (std::size_t index = 0; index < messages.size(); ++index) {
    read(index % 2 == 0 ? Speaker::user : Speaker::assistant, messages[index]);
  }
  read(Speaker::tool, messages.empty() ? "" : messages.back());

  // The last message as a reply to the others, and as a call's arguments.
  std::vector<check::Message> before;
  for (std::size_t index = 0; index + 1 < messages.size(); ++index) {
    before.push_back({Speaker(index % 3), messages[index], context.as_of()});
  }
  // The first may be instructions, and each may be a result.
  if (!messages.empty()) {
    before.insert(
        before.begin(),
        {.speaker = Speaker::tool, .text = messages.front(), .is_system = true, .instructs = true});
    before.push_back({Speaker::tool, messages[messages.size() / 2], context.as_of()});
  }
  const check::Evidence evidence(std::move(before), context, policy_for(input));
  check::sums_needed(evidence);
  const std::string_view reply = messages.empty() ? "" : messages.back();
  const std::array calls = {check::Call{reply.size() % 2 == 0 ? "book" : "search", reply}};
  for (const CheckResult& result :
       {check::check_text(reply, evidence),
        check::check_calls(reply.size() < 512 ? calls : std::span<const check::Call>(),
                           evidence)}) {
    for (const Finding& finding : result.findings) {
      require(finding.span.end <= text::length(reply), "A finding is in the reply", finding.text);
    }
  }

  const auto [facts, sums, said] = reader.take();
  const std::string note = prompt::note(Language::usual().wording(), context, {facts, sums});
  require(std::ranges::count(note, '<') == 2 && is_utf8(note), "A user's words stay in the note",
          note);
}

void requests(std::string_view body) try {
  const JsonDocument document(body);
  const bool is_json = Json::accept(body);
  for (const Protocol* protocol : Protocol::all()) {
    const Conversation conversation =
        protocol->read_request(document.root(), conversation::Job::answer);
    if (conversation.turns.empty()) {
      continue;
    }
    zone_in(conversation);
    const TurnKeys keys(conversation, TurnDigests::of(conversation, body, {}, "UTC"));
    keys.lookup();
    Recalled recalled = recall(conversation, keys, {}, false);

    // First as a conversation that the ledger does not know, then as one that it does.
    for (const bool as_part : {false, true}) {
      Prepared prepared =
          prepare(*protocol, body, document.root(), conversation, recalled,
                  Question::of(conversation, recalled), context_for(body), {},
                  {.placement = body.size() % 2 == 0 ? Placement::note : Placement::system,
                   .move_clock_time = body.size() % 3 == 0,
                   .knows_zone = body.size() % 5 < 3});
      if (!conversation.turns.back().answer) {
        protocol->add_follow_up(document.root(), conversation.turns.back(), "Again.",
                                prepared.splices);
      }
      const std::string sent = prepared.splices.apply();
      require(!is_json || Json::accept(sent), "JSON stays JSON", sent);

      prepared.entry.note_is_part = as_part || body.size() % 7 < 3;
      prepared.entry.follow_up = "Again.";
      std::fill(recalled.entries.begin(), recalled.entries.end() - 1,
                std::make_shared<const Entry>(prepared.entry));
      prepared.entry.key.resize(key_end::zone + gist_bytes + name_bytes);
      recalled.latest = std::make_shared<const Entry>(prepared.entry);
      recalled.setup = json::parse<Setup>(prepared.encoded_setup);
    }
  }
} catch (const Error& error) {
  require(error.code() == ErrorCode::limit_exceeded, "Only a limit is refused", error.what());
}

ops::Service& service() {
  static const ScratchFolder folder;
  static const FixedClock clock(context_for("").as_of());
  static ops::Service shared({.data_dir = folder.path()}, clock);
  return shared;
}

// What the client gets, if the upstream gives this reply to each request.
std::string delivered(const Protocol* protocol, CheckMode check, std::string_view reply,
                      const std::string& content_type, std::size_t chunk_size) {
  constexpr std::string_view turn = R"([{"role": "user", "content": "What is due this week?"}])";
  call::Call call(
      service().settings,
      {.protocol = protocol,
       .body = fmt::format(
           R"({{"messages": {0}, "input": {0}, "contents": {{"parts": {{"text": "Book it for Friday at 1pm."}}}}}})",
           turn),
       .context = context_for(""),
       .check = check});
  std::string output;
  for (std::string_view rest; call.need() != call::Need::nothing;) {
    if (call.need() == call::Need::work) {
      call.work();
    } else if (call.need() == call::Need::send) {
      call.on_head({.status = 200, .headers = {{"content-type", content_type}}});
      rest = reply;
    } else if (call.need() == call::Need::bytes) {
      call.on_bytes(rest.substr(0, chunk_size), rest.size() <= chunk_size);
      rest.remove_prefix(std::min(chunk_size, rest.size()));
    } else {
      call.take_batch();
      output += call.take_delivery().bytes;
    }
  }
  return output;
}

void streams(std::string_view reply) {
  using enum CheckMode;
  const std::size_t chunk_size = reply.size() % 13 + 1;
  for (const Protocol* protocol : Protocol::all()) {
    const auto relayed = [&](CheckMode check, std::size_t size) {
      return delivered(protocol, check, reply, "text/event-stream", size);
    };
    require(relayed(flag, chunk_size) == reply, "A stream passes as it is");
    require(relayed(annotate, chunk_size) == relayed(annotate, reply.size()),
            "It does not matter where a stream is cut");
    relayed(block, chunk_size);
    for (const CheckMode check : {annotate, retry, block}) {
      const std::string whole = delivered(protocol, check, reply, "application/json", chunk_size);
      require(Json::accept(reply) ? Json::accept(whole) : whole.size() >= reply.size(),
              "JSON stays JSON, and nothing is lost");
    }
  }
}

void mcp(std::string_view message) {
  const std::string reply = adapters::answer_mcp(service(), message).json;
  require(reply.empty() || Json::accept(reply) || !Json::accept(message), "A reply is JSON", reply);
  require(reply.find('\n') == std::string::npos, "A reply is one line", reply);
}

void lint(std::string_view text) {
  if (!is_utf8(text)) {
    return;
  }
  const lint::LintOptions options{.user_turn = text.size() % 2 == 0,
                                  .gateway = text.size() % 7 == 0};
  for (const auto& finding :
       lint::findings_in(text, context_for(text), policy_for(text), options)) {
    const auto [begin, end] = finding.bytes;
    require(text.substr(begin, end - begin) == finding.text && is_utf8(finding.text),
            "A finding quotes the text", finding.text);
  }
}

// The first line is a page's name, a question and a remembered fact.
void documents(std::string_view input) {
  if (!is_utf8(input) || input.find('\0') != input.npos) {
    return;
  }
  const std::string name(input.substr(0, input.find('\n')));
  ops::Context context = ops::Context::of(service());
  context.time = context_for(input);
  context.policy = policy_for(input);
  const ops::Ingest request{.collection = "fuzz"};
  for (const files::Form form : {files::Form::text, files::Form::html}) {
    try {
      ops::Intake intake(request, context);
      files::Page page = files::page_of(input.substr(name.size()), {name, name, form}, {}, intake);
      page.fields["id"] = "a";
      intake.add(page.fields, "a", page.details);
      for (const retrieval::Passage& chunk : intake.accept().front()) {
        require(is_utf8(chunk.text) && is_utf8(chunk.title()), "A page stays text", chunk.text);
        retrieval::Heading::of(0, chunk);
      }
    } catch (const Error& error) {
      require(error.code() != ErrorCode::store_failed, "Only the page is refused", error.what());
    }
  }
  const retrieval::Question question = retrieval::read_question(name, context.time, context.policy);
  require(question.as_of <= context.time.as_of() && is_utf8(question.words),
          "A question never looks ahead", name);
  require(
      is_utf8(memory::age(name, context.time.as_of(), context_for(name), context.policy).line()),
      "A fact stays text", name);
}

}  // namespace

std::span<const Target> targets() {
  static constexpr std::array<Target, 7> all = {{{"expressions", expressions},
                                                 {"conversations", conversations},
                                                 {"requests", requests},
                                                 {"streams", streams},
                                                 {"mcp", mcp},
                                                 {"documents", documents},
                                                 {"lint", lint}}};
  return all;
}

}  // namespace nowline::fuzz
