#include "cli/print.hpp"

#include <typeindex>

#include "adapters/tools.hpp"
#include "files/ingestion.hpp"
#include "ops/calls.hpp"
#include "ops/memories.hpp"
#include "ops/reading.hpp"
#include "ops/records.hpp"
#include "ops/searches.hpp"
#include "ops/times.hpp"
#include "ops/totals.hpp"
#include "ops/users.hpp"
#include "text/text.hpp"

namespace nowline::cli {
namespace {

using namespace ops;

std::string days_of(const DateRange& range) {
  return Language::usual().wording().range(range);
}

std::string dates_of(const shapes::Reading& reading) {
  const auto& [from, until] = reading.instants;
  if (reading.grain > Grain::hour) {
    return days_of(reading.range);
  }
  if (reading.kind == Kind::instant) {
    return fmt::format("{} {}", from->text, name_of(from->date().weekday()));
  }
  return (from ? "from " + from->text + (until ? " " : "") : "") +
         (until ? "until " + until->text : "");
}

std::string ended(const std::string& text) {
  return text.ends_with('\n') ? text : text + '\n';
}

/// Gives each result, and each part of one, as lines.
struct Printer {
  const TimeContext& time;

  template <class List>
  std::string each(const List& list, std::string_view if_none = {}) const {
    std::string all;
    for (const auto& element : list) {
      all += lines(element);
    }
    return all.empty() ? std::string(if_none) : all;
  }

  static std::string each_text(const std::vector<std::string>& list, std::string_view before,
                               std::string_view after = "\n") {
    std::string all;
    for (const std::string& text : list) {
      all += fmt::format("{}{}{}", before, text, after);
    }
    return all;
  }

  // Times.

  static std::string lines(const shapes::Meaning& meaning) {
    std::string all = meaning.text + ": ";
    if (meaning.reason) {
      all += fmt::format("{}. {}", name_of(meaning.status), *meaning.reason);
    } else {
      all += meaning.range ? dates_of(*meaning.reading())
                           : fmt::format("a {}, not a date", name_of(*meaning.kind));
      all +=
          meaning.policies.empty() ? "" : fmt::format("  [{}]", fmt::join(meaning.policies, ", "));
    }
    for (const shapes::Reading& candidate : meaning.candidates) {
      all += "\n  " + dates_of(candidate);
    }
    for (const shapes::ZonedTime& possible : meaning.possible_times) {
      all += "\n  perhaps at " + possible.text;
    }
    for (const shapes::Comparison& comparison : meaning.comparisons) {
      all += fmt::format("\n  {}: {}", comparison.basis, dates_of(comparison));
    }
    for (const auto& [label, rule] :
         {std::pair{"RRULE:", meaning.rrule}, {"cron ", meaning.cron}}) {
      all +=
          rule.empty() ? "" : fmt::format("\n  {}{}", label, static_cast<const std::string&>(rule));
    }
    return all + each_text(meaning.next, "\n  next ", "") + '\n';
  }

  std::string lines(const Now::Result& now) const {
    return fmt::format("{} {} {} {} (UTC{})\nas-of {}\n", time.today().iso(), now.weekday,
                       now.local_time, time.zone().name(), now.utc_offset,
                       format_instant(time.as_of()));
  }
  std::string lines(const Scan::Result& scanned) const {
    std::string all;
    scanned.mentions.each(
        [&](const shapes::Mention& one, double /*progress*/) { all += lines(one); });
    return all.empty() ? "No time expressions.\n" : all;
  }
  static std::string lines(const Version::Result& own) {
    return fmt::format("nowline {}\ntzdata {} ({})\n", own.version, own.tzdata,
                       own.tzdata_from == "system" ? "the system's" : "built in");
  }
  static std::string lines(const shapes::Fact& fact) {
    return fmt::format("{}. ({}, {}) {}", fact.message + 1, name_of(fact.frame), name_of(fact.role),
                       lines(static_cast<const shapes::Meaning&>(fact)));
  }
  std::string lines(const Read::Result& read) const {
    return each(read.mentions) + ended(read.note);
  }
  static std::string lines(const Anchor::Result& anchored) { return ended(anchored.text); }
  static std::string lines(const Stamp::Result& stamped) { return stamped.arguments.text + '\n'; }
  static std::string lines(const WallTime& side) {
    return fmt::format("{} {} {}\n", side.datetime.text, side.weekday, side.time_zone.text);
  }
  static std::string lines(const Convert::Result& converted) {
    return converted.target ? lines(*converted.source) + lines(*converted.target)
                            : lines(static_cast<const shapes::Meaning&>(converted));
  }
  static std::string lines(const Between::Result& apart) {
    const std::string ends = lines(apart.from) + lines(apart.to);
    if (!apart.days) {
      return apart.from.reason || apart.to.reason ? ends : ends + *apart.reason + '\n';
    }
    return fmt::format("{}days: {}\nbusiness days: {}\nexactly: {}\n", ends, *apart.days,
                       *apart.business_days ? std::to_string(**apart.business_days)
                                            : "unknown. " + apart.business_days_reason,
                       *apart.duration);
  }
  static std::string lines(const Boundaries::Boundary& one) {
    return fmt::format("{} {:9} {}\n", one.at.text, one.weekday, one.name);
  }
  std::string lines(const Boundaries::Result& result) const { return each(result.boundaries); }

  // Calls and their records.

  static std::string lines(const Prepare::Result& prepared) {
    // The body alone goes to stdout, so that it can be piped on.
    fmt::print(stderr, "id {}\n{}", prepared.id, each_text(prepared.failures, "nowline: "));
    return prepared.body.text + '\n';
  }
  static std::string lines(const shapes::Finding& finding) {
    return finding.tool.empty() ? fmt::format("{}: {}\n", finding.code, finding.message)
                                : fmt::format("{} in {}: {} {}\n", finding.code,
                                              json_string(finding.tool + '.' + finding.path),
                                              finding.message, std::string_view(finding.because));
  }
  std::string lines(const Check::Result& checked) const {
    const std::string rest =
        checked.omitted_findings ? fmt::format("And {} more.\n", *checked.omitted_findings) : "";
    if (!checked.unchecked.empty()) {
      return each(checked.findings) + rest +
             fmt::format("Checked only in part: {}\n", fmt::join(checked.unchecked, ", "));
    }
    return each(checked.findings,
                fmt::format("ok ({})\n", checked.windows.empty()
                                             ? "no window was asked about"
                                             : "window " + days_of(checked.windows.front()))) +
           rest;
  }
  static std::string lines(const audit::Record& record) {
    // The model's name came from a client, so it is printed as JSON, which escapes control codes.
    std::string all = fmt::format(
        "{}  {} {}  {}  {}{}{}\n", record.id, format_instant(record.as_of), record.time_zone.text,
        json_string(record.model),
        record.verdict() == "ok" || record.outcome == audit::Outcome::unread ? record.state()
                                                                             : record.verdict(),
        record.cached_tokens
            ? fmt::format("  cached {}/{}", *record.cached_tokens, record.input_tokens.value_or(0))
            : "",
        record.custom_id.empty() ? "" : "  custom_id " + json_string(record.custom_id));
    for (const shapes::Finding& finding : record.findings) {
      all += "  " + lines(finding);
    }
    return all + each_text(record.failures, "  ");
  }
  std::string lines(const Audit::Result& result) const {
    return each(result.records, "No records.\n");
  }
  static std::string lines(const audit::Replayed::Difference& one) {
    return "DIFFERS from the record, which has " + lines(one.recorded);
  }
  std::string lines(const audit::Replayed& replayed) const {
    return fmt::format("as-of {} {}\n", format_instant(time.as_of()), time.zone().name()) +
           each(replayed.expressions) +
           each_text(replayed.skipped, "",
                     ": skipped. It needs the words around it, which were not kept.\n") +
           each(replayed.differences, replayed.expressions.empty() && !replayed.skipped.empty()
                                          ? "Nothing could be compared.\n"
                                          : "Same as recorded.\n");
  }
  static std::string lines(const Traffic::Bucket& one) {
    return one.requests == 0 ? ""
                             : fmt::format("{}  {} requests, {} flagged, cached {}/{}\n",
                                           format_instant(one.from), one.requests, one.flagged,
                                           one.cached_tokens, one.input_tokens);
  }
  std::string lines(const Traffic::Result& result) const {
    return each(result.buckets, "No requests.\n");
  }
  static std::string lines(const Conversations::Conversation& one) {
    return fmt::format("{}  {}  {}  {} requests, {} flagged\n", json_string(one.id),
                       format_instant(one.as_of), json_string(one.model), one.requests,
                       one.flagged);
  }
  std::string lines(const Conversations::Result& result) const {
    return each(result.conversations, "No conversations.\n");
  }
  static std::string lines(const Stops::Count& one) {
    return fmt::format("  {}: {}\n", one.name, one.stopped);
  }
  std::string lines(const Stops::Tool& one) const {
    return fmt::format("{}: {} of {} ({} mended, {} withheld)\n{}",
                       one.name == "-" ? "text" : json_string(one.name), one.stopped, one.checked,
                       one.mended, one.withheld, each(one.codes));
  }
  std::string lines(const Stops::Result& result) const {
    return each(result.tools, "No checked replies.\n");
  }
  static std::string lines(const Scenario::Result& result) { return result.text; }
  static std::string lines(const Timeline::Turn& turn) {
    return fmt::format("{}\n{}\n\n", turn.at.text, turn.note);
  }
  std::string lines(const Timeline::Result& result) const { return each(result.turns); }

  // Memory.

  static std::string lines(const std::pair<std::string, Variables::Variable>& one) {
    return fmt::format("{} = {}  [{}]\n", one.first, one.second.value.text, one.second.lifetime);
  }
  std::string lines(const Variables& stored) const { return each(stored.values); }
  static std::string lines(const Recall::Result& recalled) {
    return recalled.values.empty() ? "Nothing is remembered.\n" : recalled.prompt + '\n';
  }
  static std::string lines(const Forget::Result& result) {
    return result.forgotten.empty() ? "There was nothing to forget.\n"
                                    : each_text(result.forgotten, "Forgot ");
  }
  static std::string lines(const Age::Fact& fact) {
    return fmt::format("{:9}{}\n", name_of(fact.status), fact.text);
  }
  std::string lines(const Age::Result& result) const { return each(result.facts); }
  static std::string lines(const memory::Intent& found) { return found.intent + '\n'; }
  static std::string lines(const History::Result& history) { return ended(history.text); }

  // Prompts.

  static std::string lines(const Lint::Finding& one, std::string_view file = "-") {
    return fmt::format("{}:{}:{}: {}: {}: {}\n  Fix: {}\n", file, one.line, one.column, one.code,
                       json_string(one.text), one.message, one.fix);
  }
  static std::string lines(const LintedFiles::Finding& one) { return lines(one, one.file); }
  std::string lines(const Lint::Result& linted) const {
    return each(linted.findings, "No findings.\n");
  }
  std::string lines(const LintedFiles& linted) const {
    return each(linted.findings, "No findings.\n");
  }
  static std::string lines(const lint::Diagnosis& diagnosis) {
    std::string all;
    for (const auto& [name, title, ok] : diagnosis.checks) {
      all += fmt::format("{:5}{}\n", ok ? (*ok ? "ok" : "FAIL") : "n/a", title);
      std::string_view advised;
      for (const auto& finding : diagnosis.findings) {
        if (finding.check == name) {
          all += std::exchange(advised, finding.code) == finding.code
                     ? ""
                     : fmt::format("     {}\n     Fix: {}\n", finding.message, finding.fix);
          all += fmt::format("       {} {}\n", finding.path,
                             finding.text.empty() ? "" : json_string(finding.text));
        }
      }
    }
    if (!diagnosis.difference || !*diagnosis.difference) {
      return diagnosis.difference ? all + "One request begins with the whole of the other.\n" : all;
    }
    const auto& [path, offset, first, second, time_is_cause] = **diagnosis.difference;
    return all + fmt::format(
                     "The prefixes first differ in {} at {}: {} became {}. Time is {}the cause.\n",
                     path, offset, json_string(first), json_string(second),
                     time_is_cause ? "" : "not ");
  }
  static std::string lines(const Template::Summary& one) {
    return fmt::format(
        "{}: {}\n{}", one.name, one.summary,
        one.presets.empty() ? "" : fmt::format("  presets: {}\n", fmt::join(one.presets, ", ")));
  }
  std::string lines(const Template::Result& result) const {
    return result.text ? ended(*result.text) : each(result.templates);
  }
  static std::string lines(const adapters::Tools::Result& result) {
    return parse_json(json::text_of(result.tools)).dump(2) + '\n';
  }
  static std::string lines(const adapters::CallTool::Result& result) {
    return result.content + '\n';
  }

  // Retrieval.

  static std::string lines(const Collection& one) {
    return fmt::format("{}: {} documents in {} chunks, {}, half-life {} days{}\n", one.name,
                       one.documents, one.chunks, one.zone, one.half_life_days,
                       one.dimension == 0 ? "" : fmt::format(", vectors of {}", one.dimension));
  }
  static std::string lines(const Ingest::Result& result) {
    return fmt::format("Stored {}. {}", result.stored, lines(result.collection));
  }
  static std::string lines(const files::Ingested& result) {
    std::string all = fmt::format(
        "{} {}{}. {}", result.dry_run ? "Would store" : "Stored", result.stored,
        result.unchanged == 0 ? "" : fmt::format(", {} of them unchanged", result.unchanged),
        result.dry_run ? "Nothing was changed.\n" : lines(result.collection));
    for (const auto& [count, warning] :
         {std::pair(result.taken_over,
                    "have the ids of documents from another path, and replace them. To keep both, "
                    "ingest the folder above."),
          {result.still_to_come, "are dated after now, and hidden until then."}}) {
      all += count == 0 ? "" : fmt::format("Of those, {} {}\n", count, warning);
    }
    for (const auto& [source, count] : result.dated_by) {
      all += fmt::format("Dated {} by {}\n", count, source);
    }
    std::map<std::string_view, std::vector<std::string>> left;
    for (const auto* list : {&result.failures, &result.skipped}) {
      std::ranges::for_each(*list,
                            [&left](const auto& one) { left[one.reason].push_back(one.file); });
    }
    const auto some_of = [](std::span<const std::string> names) {
      constexpr std::size_t most = 3;
      return fmt::format("{}{}\n", fmt::join(names.first(std::min(names.size(), most)), ", "),
                         names.size() > most ? ", …" : "");
    };
    for (const auto& [reason, names] : left) {
      std::string words(reason);
      std::ranges::replace(words, '_', ' ');
      all += fmt::format("Skipped {} ({}): {}", names.size(), words, some_of(names));
    }
    if (!result.of_unknown_path.empty()) {
      all += fmt::format(
          "Kept {} that 0.1.0 stored with no path. Remove any that is withdrawn with `nowline "
          "delete`: {}",
          result.of_unknown_path.size(), some_of(result.of_unknown_path));
    }
    return result.removed.empty()
               ? all
               : all + fmt::format("{} {}: {}", result.dry_run ? "Would remove" : "Removed",
                                   result.removed.size(), some_of(result.removed));
  }
  std::string lines(const Collections::Result& result) const {
    return each(result.collections, "No collections. Make one with nowline ingest.\n");
  }
  static std::string lines(const Document& document, std::string_view end = "\n") {
    const auto [from, through] = document.valid_days.value_or(DateRange());
    return fmt::format("{}  written {}{}{}{}", document.id, document.written_on.iso(),
                       from ? "  valid from " + from->iso() : "",
                       through ? "  valid through " + through->iso() : "", end);
  }
  std::string lines(const Documents::Result& result) const {
    return each(result.documents) +
           (result.next ? fmt::format("For more, add --after {}\n", json_string(*result.next))
                        : "");
  }
  static std::string lines(const Hit& hit) {
    const std::string cited = (hit.title ? "      " + json_string(*hit.title) + '\n' : "") +
                              (hit.url ? "      " + json_string(*hit.url) + '\n' : "");
    return fmt::format("{:.2f}  {}  (similarity {:.2f}, recency {:.2f}{})\n{}      {}\n", hit.score,
                       lines(hit, ""), hit.similarity, hit.recency,
                       hit.superseded_by ? ", superseded by " + *hit.superseded_by : "", cited,
                       json_string(text::prefix(hit.text, 200)));
  }
  std::string lines(const Hits& found) const {
    return fmt::format("As of {}{}\n{}{}", found.query.local_date.iso(),
                       found.query.range ? ", within " + days_of(*found.query.range) : "",
                       found.notice ? *found.notice + '\n' : "",
                       each(found.hits, "No valid document matches.\n"));
  }
  static std::string lines(const ExportUser::Result& result) {
    return json::text_of(result) + '\n';
  }
  static std::string lines(const EraseUser::Result& result) {
    if (result.records + result.turns + result.variables == 0) {
      return "Nothing is held under that name. If the user is another tenant's, give --tenant.\n";
    }
    return fmt::format("Erased. Records: {}. Turns: {}. Variables: {}.\n", result.records,
                       result.turns, result.variables);
  }
  static std::string lines(const Delete::Result& result) {
    return fmt::format("Deleted {}.\n", result.deleted);
  }
  static std::string lines(const Filter::Result& result) {
    return fmt::format("Qdrant: {}\nSQL: {}\nParameters: {}\n", result.qdrant.text,
                       result.sql.where, json::text_of(result.sql.parameters));
  }
  static std::string lines(const Route::Result& route) {
    return fmt::format("{}: {}\n", route.retrieve ? "retrieve" : "skip", route.reason);
  }

  template <class... Values>
  std::string as_one_of(const std::any& value) const {
    std::string all;
    ((all += value.type() == typeid(Values) ? lines(std::any_cast<const Values&>(value)) : ""),
     ...);
    return all;
  }
};

}  // namespace

std::string for_a_person(const ops::Result& result) {
  return Printer{result.time}
      .as_one_of<Version::Result, Now::Result, shapes::Resolution, Scan::Result, Read::Result,
                 Anchor::Result, Stamp::Result, Convert::Result, Between::Result,
                 Boundaries::Result, Prepare::Result, Check::Result, Audit::Result, audit::Replayed,
                 Traffic::Result, Timeline::Result, Conversations::Result, Stops::Result,
                 Scenario::Result, Variables, Recall::Result, Forget::Result, memory::Intent,
                 History::Result, Lint::Result, LintedFiles, lint::Diagnosis, Template::Result,
                 adapters::Tools::Result, adapters::CallTool::Result, Ingest::Result,
                 files::Ingested, Age::Result, Collections::Result, Documents::Result, Hits,
                 Delete::Result, Filter::Result, Route::Result, ExportUser::Result,
                 EraseUser::Result>(result.value);
}

}  // namespace nowline::cli
