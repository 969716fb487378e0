#include "cli/print.hpp"

#include <map>

#include <fmt/format.h>

#include "language/language.hpp"
#include "text/text.hpp"

namespace nowline::cli {
namespace {

std::string text_of(const Json& json, const char* key) {
  const Json value = json.value(key, Json());
  return value.is_null() ? "" : to_plain_text(value);
}

std::string dates_of(const Json& reading) {
  const std::string grain = text_of(reading, "grain");
  if (grain == "second" || grain == "minute" || grain == "hour") {
    const std::string from = text_of(reading["instants"], "from");
    const std::string until = text_of(reading["instants"], "until");
    if (reading["kind"] == "instant") {
      return fmt::format(
          "{} {}", from,
          Language::usual().wording().weekday(Date::parse(from.substr(0, 10)).weekday()));
    }
    return (from.empty() ? "" : "from " + from + (until.empty() ? "" : " ")) +
           (until.empty() ? "" : "until " + until);
  }
  const auto end = [&reading](const char* key) {
    const std::string date = text_of(reading["range"], key);
    return date.empty() ? std::nullopt : std::optional(Date::parse(date));
  };
  return Language::usual().wording().range({end("start"), end("end")});
}

std::string resolution_lines(const Json& resolution) {
  std::string lines = text_of(resolution, "text") + ": ";
  if (resolution["status"] != "resolved") {
    lines += fmt::format("{}. {}", text_of(resolution, "status"), text_of(resolution, "reason"));
  } else if (resolution.contains("range")) {
    lines += dates_of(resolution);
  } else {
    lines += fmt::format("a {}, not a date", text_of(resolution, "kind"));
  }
  if (resolution["status"] == "resolved" && !resolution["policies"].empty()) {
    lines += fmt::format("  [{}]",
                         fmt::join(resolution["policies"].get<std::vector<std::string>>(), ", "));
  }

  for (const Json& candidate : resolution.value("candidates", Json::array())) {
    lines += "\n  " + dates_of(candidate);
  }
  for (const Json& time : resolution.value("possible_times", Json::array())) {
    lines += "\n  perhaps at " + time.get<std::string>();
  }
  for (const Json& comparison : resolution.value("comparisons", Json::array())) {
    lines += fmt::format("\n  {}: {}", text_of(comparison, "basis"), dates_of(comparison));
  }
  return lines + '\n';
}

std::string each(const Json& list, std::string (*line)(const Json&), std::string_view if_none) {
  std::string lines;
  for (const Json& element : list) {
    lines += line(element);
  }
  return list.empty() ? std::string(if_none) : lines;
}

std::string finding_line(const Json& finding) {
  return fmt::format("{}: {}\n", text_of(finding, "code"), text_of(finding, "message"));
}

std::string print_now(const Json& result) {
  return fmt::format("{} {} {} {} (UTC{})\nas-of {}\n", text_of(result, "local_date"),
                     text_of(result, "weekday"), text_of(result, "local_time"),
                     text_of(result, "time_zone"), text_of(result, "utc_offset"),
                     text_of(result, "as_of"));
}

std::string print_scan(const Json& result) {
  return each(result["mentions"], resolution_lines, "No time expressions.\n");
}

std::string print_text(const Json& result) {
  const std::string text = text_of(result, "text");
  return text.ends_with('\n') ? text : text + '\n';
}

std::string print_convert(const Json& result) {
  if (!result.contains("target")) {
    return resolution_lines(result);
  }
  const auto line = [](const Json& side) {
    return fmt::format("{} {} {}\n", text_of(side, "datetime"), text_of(side, "weekday"),
                       text_of(side, "time_zone"));
  };
  return line(result["source"]) + line(result["target"]);
}

std::string print_between(const Json& result) {
  const std::string ends = resolution_lines(result["from"]) + resolution_lines(result["to"]);
  if (!result.contains("days")) {
    return result["from"]["status"] == "resolved" && result["to"]["status"] == "resolved"
               ? ends + text_of(result, "reason") + '\n'
               : ends;
  }
  const std::string business = result["business_days"].is_null()
                                   ? "unknown. " + text_of(result, "business_days_reason")
                                   : text_of(result, "business_days");
  return ends + fmt::format("days: {}\nbusiness days: {}\nexactly: {}\n", text_of(result, "days"),
                            business, text_of(result, "duration"));
}

std::string print_check(const Json& result) {
  const std::string against = result["windows"].empty()
                                  ? "no window was asked about"
                                  : "window " + dates_of({{"range", result["windows"].front()}});
  return each(result["findings"], finding_line, fmt::format("ok ({})\n", against));
}

std::string record_lines(const Json& record) {
  const std::string cached = record["cached_tokens"].is_null()
                                 ? ""
                                 : fmt::format("  cached {}/{}", text_of(record, "cached_tokens"),
                                               text_of(record, "input_tokens"));
  // The model's name came from a client, so it is printed as JSON, which escapes control codes.
  std::string lines = fmt::format("{}  {} {}  {}  {}{}\n", text_of(record, "id"),
                                  text_of(record, "as_of"), text_of(record, "time_zone"),
                                  to_text(record["model"]), text_of(record, "verdict"), cached);
  for (const Json& finding : record["findings"]) {
    lines += "  " + finding_line(finding);
  }
  for (const Json& failure : record.value("failures", Json::array())) {
    lines += "  " + failure.get<std::string>() + '\n';
  }
  return lines;
}

std::string print_audit(const Json& result) {
  const Json& records = result["records"];
  const bool one_record = result.contains("id") && records.size() == 1;
  return each(records, record_lines, "No records.\n") +
         (one_record ? text_of(records.front(), "note") + '\n' : "");
}

std::string print_replay(const Json& result) {
  std::string lines =
      fmt::format("as-of {} {}\n", text_of(result, "as_of"), text_of(result, "time_zone")) +
      each(result["expressions"], resolution_lines, "");
  for (const Json& text : result["skipped"]) {
    lines +=
        text.get<std::string>() + ": skipped. It needs the words around it, which were not kept.\n";
  }
  return lines + each(
                     result["differences"],
                     [](const Json& difference) {
                       return "DIFFERS from the record, which has " +
                              resolution_lines(difference["recorded"]);
                     },
                     "Same as recorded.\n");
}

std::string print_remember(const Json& result) {
  std::string lines;
  for (const auto& [key, variable] : result["values"].items()) {
    lines += fmt::format("{} = {}  [{}]\n", key, to_text(variable["value"]),
                         text_of(variable, "lifetime"));
  }
  return lines;
}

std::string print_recall(const Json& result) {
  return result["values"].empty() ? "Nothing is remembered.\n" : text_of(result, "prompt") + '\n';
}

std::string print_forget(const Json& result) {
  return each(
      result["forgotten"],
      [](const Json& key) { return "Forgot " + key.get<std::string>() + '\n'; },
      "There was nothing to forget.\n");
}

std::string print_intent(const Json& result) {
  return text_of(result, "intent") + '\n';
}

std::string print_lint(const Json& result) {
  return each(
      result["findings"],
      [](const Json& finding) {
        return fmt::format("{}:{}:{}: {}: {}: {}\n  Fix: {}\n", finding.value("file", "-"),
                           text_of(finding, "line"), text_of(finding, "column"),
                           text_of(finding, "code"), to_text(finding["text"]),
                           text_of(finding, "message"), text_of(finding, "fix"));
      },
      "No findings.\n");
}

std::string print_inspect(const Json& result) {
  std::string lines;
  for (const Json& check : result["checks"]) {
    lines += fmt::format("{:5}{}\n",
                         check["ok"].is_null() ? "n/a" : (check["ok"] == true ? "ok" : "FAIL"),
                         text_of(check, "title"));
    std::string advice;
    for (const Json& finding : result["findings"]) {
      if (finding["check"] == check["name"]) {
        const std::string own = fmt::format("     {}\n     Fix: {}\n", text_of(finding, "message"),
                                            text_of(finding, "fix"));
        lines += own == advice ? "" : own;
        lines += fmt::format("       {} {}\n", text_of(finding, "path"),
                             text_of(finding, "text").empty() ? "" : to_text(finding["text"]));
        advice = own;
      }
    }
  }
  if (const Json difference = result.value("difference", Json()); !difference.is_null()) {
    return lines +
           fmt::format(
               "The prefixes first differ in {} at {}: {} became {}. Time is {}the cause.\n",
               text_of(difference, "path"), text_of(difference, "offset"),
               to_text(difference["first"]), to_text(difference["second"]),
               difference["time_is_cause"] == true ? "" : "not ");
  }
  return result.contains("difference") ? lines + "One request begins with the whole of the other.\n"
                                       : lines;
}

std::string print_template(const Json& result) {
  return result.contains("text")
             ? print_text(result)
             : each(
                   result["templates"],
                   [](const Json& one) {
                     const auto presets = one["presets"].get<std::vector<std::string>>();
                     return fmt::format("{}: {}\n{}", text_of(one, "name"), text_of(one, "summary"),
                                        presets.empty() ? ""
                                                        : fmt::format("  presets: {}\n",
                                                                      fmt::join(presets, ", ")));
                   },
                   "");
}

std::string collection_line(const Json& collection) {
  return fmt::format(
      "{}: {} documents in {} chunks, {}, half-life {} days{}\n", text_of(collection, "name"),
      text_of(collection, "documents"), text_of(collection, "chunks"),
      text_of(collection, "time_zone"), collection["half_life_days"].get<double>(),
      collection["dimension"] == 0 ? "" : ", vectors of " + text_of(collection, "dimension"));
}

std::string print_ingest(const Json& result) {
  return fmt::format("Stored {}. {}", text_of(result, "stored"),
                     collection_line(result["collection"]));
}

std::string print_collections(const Json& result) {
  return each(result["collections"], collection_line,
              "No collections. Make one with nowline ingest.\n");
}

std::string document_line(const Json& document, const Zone& zone) {
  std::string line = text_of(document, "id");
  for (const auto& [key, words] : {std::pair{"created_at", "written"},
                                   {"valid_from", "valid from"},
                                   {"valid_until", "valid through"}}) {
    if (document[key].is_string()) {
      const Instant instant = parse_instant(text_of(document, key)) -
                              Instant::duration(std::string_view(key) == "valid_until" ? 1 : 0);
      line += fmt::format("  {} {}", words, zone.at(instant).date.iso());
    }
  }
  return line;
}

std::string print_documents(const Json& result) {
  std::string lines;
  for (const Json& document : result["documents"]) {
    lines += document_line(document, Zone::parse(text_of(result, "time_zone"))) + '\n';
  }
  return result["next"].is_null()
             ? lines
             : fmt::format("{}For more, add --after {}\n", lines, to_text(result["next"]));
}

std::string print_hits(const Json& result) {
  const Json& query = result["query"];
  std::string lines = fmt::format("As of {}{}\n", text_of(query, "local_date"),
                                  query["range"].is_null() ? "" : ", within " + dates_of(query));
  lines += result["notice"].is_null() ? "" : text_of(result, "notice") + '\n';
  for (const Json& hit : result["hits"]) {
    const std::string text = text_of(hit, "text");
    lines += fmt::format(
        "{:.2f}  {}  (similarity {:.2f}, recency {:.2f}{})\n      {}\n", hit["score"].get<double>(),
        document_line(hit, Zone::parse(text_of(result, "time_zone"))),
        hit["similarity"].get<double>(), hit["recency"].get<double>(),
        hit["superseded_by"].is_null() ? "" : ", superseded by " + text_of(hit, "superseded_by"),
        to_text(text::prefix(text, 200)));
  }
  return result["hits"].empty() ? lines + "No valid document matches.\n" : lines;
}

std::string print_delete(const Json& result) {
  return fmt::format("Deleted {}.\n", text_of(result, "deleted"));
}

std::string print_filter(const Json& result) {
  return fmt::format("Qdrant: {}\nSQL: {}\nParameters: {}\n", text_of(result, "qdrant"),
                     text_of(result["sql"], "where"), text_of(result["sql"], "parameters"));
}

std::string print_route(const Json& result) {
  return fmt::format("{}: {}\n", result["retrieve"] == true ? "retrieve" : "skip",
                     text_of(result, "reason"));
}

std::string print_tools(const Json& result) {
  return result["tools"].dump(2) + '\n';
}

std::string print_tool_result(const Json& result) {
  return text_of(result, "content") + '\n';
}

std::string print_boundaries(const Json& result) {
  return each(
      result["boundaries"],
      [](const Json& one) {
        return fmt::format("{} {:9} {}\n", text_of(one, "at"), text_of(one, "weekday"),
                           text_of(one, "name"));
      },
      "");
}

std::string print_traffic(const Json& result) {
  const std::string lines = each(
      result["buckets"],
      [](const Json& one) {
        return one["requests"] == 0
                   ? ""
                   : fmt::format("{}  {} requests, {} flagged, cached {}/{}\n",
                                 text_of(one, "from"), text_of(one, "requests"),
                                 text_of(one, "flagged"), text_of(one, "cached_tokens"),
                                 text_of(one, "input_tokens"));
      },
      "");
  return lines.empty() ? "No requests.\n" : lines;
}

std::string print_timeline(const Json& result) {
  return each(
      result["turns"],
      [](const Json& turn) {
        return fmt::format("{}\n{}\n\n", text_of(turn, "at"), text_of(turn, "note"));
      },
      "");
}

}  // namespace

std::string for_a_person(std::string_view operation, const ops::Result& result) {
  static const std::map<std::string_view, std::string (*)(const Json&)> printers = {
      {"now", print_now},
      {"resolve", resolution_lines},
      {"scan", print_scan},
      {"anchor", print_text},
      {"convert", print_convert},
      {"between", print_between},
      {"check", print_check},
      {"audit", print_audit},
      {"replay", print_replay},
      {"remember", print_remember},
      {"recall", print_recall},
      {"forget", print_forget},
      {"intent", print_intent},
      {"history", print_text},
      {"lint", print_lint},
      {"inspect", print_inspect},
      {"template", print_template},
      {"ingest", print_ingest},
      {"search", print_hits},
      {"rerank", print_hits},
      {"collections", print_collections},
      {"documents", print_documents},
      {"delete", print_delete},
      {"filter", print_filter},
      {"route", print_route},
      {"tools", print_tools},
      {"call_tool", print_tool_result},
      {"boundaries", print_boundaries},
      {"traffic", print_traffic},
      {"timeline", print_timeline}};
  // A document alone goes to stdout, so that it can be piped on.
  return result.document_name.empty() ? printers.at(operation)(result.fields)
                                      : result.document + '\n';
}

}  // namespace nowline::cli
