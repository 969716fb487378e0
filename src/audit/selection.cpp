#include "audit/selection.hpp"

#include <algorithm>

#include "json/quote.hpp"
#include "text/text.hpp"

namespace nowline::audit {
namespace {

// What the JSON of any such record holds, so that the store can leave the rest unread.
std::vector<std::string> marks_of(const Selection& selection) {
  std::vector<std::string> marks;
  for (const std::string& part :
       {selection.search, selection.tool == "-" ? "" : selection.tool, selection.code}) {
    if (const std::string quoted = json_string(part); !part.empty()) {
      marks.push_back(quoted.substr(1, quoted.size() - 2));
    }
  }
  if (selection.state == "mended" || selection.state == "withheld" ||
      selection.state == "flagged") {
    marks.emplace_back(R"(findings":[{)");
  }
  return marks;
}

}  // namespace

bool Selection::is_only_of_time() const {
  return state.empty() &&
         (filter.id + filter.verdict + filter.model + filter.conversation + search + tool + code)
             .empty();
}

bool Selection::takes(const shapes::Finding& finding) const {
  return (code.empty() || finding.code == code) &&
         (tool.empty() || finding.tool == (tool == "-" ? "" : tool));
}

bool Selection::takes(const Record& record) const {
  const auto any_finding = [&record](const auto& is_wanted) {
    return std::ranges::any_of(record.findings, is_wanted) ||
           std::ranges::any_of(record.retried_findings, is_wanted);
  };
  const auto holds = [part = text::lower(search)](std::string_view whole) {
    return text::lower(whole).find(part) != std::string::npos;
  };
  return (state.empty() || record.state() == state) &&
         ((tool.empty() && code.empty()) ||
          any_finding([this](const shapes::Finding& one) { return takes(one); })) &&
         (search.empty() || holds(record.id) || holds(record.thread) || holds(record.custom_id) ||
          holds(record.model) || holds(record.conversation.value_or("")) ||
          std::ranges::any_of(record.expressions, holds, &Expression::text) ||
          any_finding([&holds](const shapes::Finding& one) { return holds(one.text); }));
}

std::optional<std::int64_t> Selection::each(Log& log, int expected,
                                            const std::function<bool(Record&)>& use) const {
  constexpr int largest_page = 2000;
  Filter page = filter;
  page.holds = marks_of(*this);
  page.limit = std::min(expected, largest_page);
  for (;; page.limit = std::min(4 * page.limit, largest_page)) {
    const std::vector<StoredRecord> some = log.records(page);
    for (const StoredRecord& stored : some) {
      page.before = stored.sequence;
      if (Record record = Record::read(stored.json); takes(record) && !use(record)) {
        return page.before;
      }
    }
    if (std::ssize(some) < page.limit || !filter.id.empty()) {
      return std::nullopt;
    }
  }
}

}  // namespace nowline::audit
