#include "store/ledger_table.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "conversation/first_format.hpp"
#include "conversation/keys.hpp"
#include "text/digest.hpp"

namespace nowline::store {
namespace {

using namespace conversation;

#define ENTRY_COLUMNS                                                                       \
  "id, key, parent, settled, setup, note, note_is_part, follow_up, as_of, noted_at, zone, " \
  "used_at, details"

#define REVISION "(SELECT revision FROM nowline_version)"

Entry entry_in(const Row& row) {
  const auto text = [&row](int column) { return std::string(row.bytes(column)); };
  Entry entry{.id = row.integer(0),
              .key = text(1),
              .parent = row.integer(2),
              .settled = row.integer(3) != 0,
              .setup = text(4),
              .note = text(5),
              .note_is_part = row.integer(6) != 0,
              .follow_up = text(7),
              .as_of = instant_in(row, 8),
              .noted_at = instant_in(row, 9),
              .zone = text(10),
              .details = row.bytes(12).empty() ? Details() : json::parse<Details>(row.bytes(12)),
              .used_at = instant_in(row, 11)};
  if (entry.key.size() == first_format::key_bytes && !entry.details.quotation) {
    entry.details.quotation = first_format::quotation_in(entry.note);
  }
  return entry;
}

// A statement costs little here, so each is simple.
class FileLookup {
 public:
  FileLookup(Connection& connection, const Lookup& lookup, const Entry* stop)
      : connection_(connection), lookup_(lookup), stop_(stop) {}

  Fetched run() {
    // Most lookups end with their first statement, and need no transaction.
    if (lookup_.likely) {
      probe(*lookup_.likely);
    }
    if (std::ranges::none_of(found().entries, &Entry::settled)) {
      std::ranges::for_each(lookup_.others, [this](const Probe& one) { probe(one); });
    }
    follow(std::move(solid_));
    follow(std::move(loose_));
    const bool has_stopped =
        stop_ != nullptr && std::ranges::count(found().entries, stop_->key, &Entry::key) > 0;
    for (const Entry& entry : found().entries) {
      if (has_stopped && entry.setup == stop_->setup) {
        continue;
      }
      if (const auto [setup, is_new] = found().setups.try_emplace(entry.setup); is_new) {
        select("SELECT setup FROM nowline_setups WHERE digest = $1", {Blob{setup->first}},
               [text = &setup->second](const Row& row) { *text = row.bytes(0); });
      }
    }
    if (statements_ > 1) {
      connection_.run("COMMIT");
    }
    return std::move(fetched_);
  }

 private:
  Found& found() { return fetched_.found; }

  void select(std::string_view sql, const std::vector<Value>& values,
              const Connection::OnRow& on_row) {
    if (statements_++ == 1) {
      connection_.run("BEGIN");
    }
    connection_.run(sql, values, on_row);
  }

  // Gives its parent, if that is to be followed.
  EntryId add(Entry entry) {
    const EntryId parent = stop_ != nullptr && entry.key == stop_->key ? 0 : entry.parent;
    if (parents_.emplace(entry.id, parent).second) {
      found().entries.push_back(std::move(entry));
    }
    return parent;
  }

  void probe(const Probe& probe) {
    constexpr std::int64_t few = Probe::few;
    const Ranges ranges(probe);
    std::vector<Entry> rows;
    const Connection::OnRow hit = [&](const Row& row) {
      // The first revision is the one that all of them are at least as new as.
      fetched_.revision =
          found().entries.empty() && rows.empty() ? row.integer(13) : fetched_.revision;
      rows.push_back(entry_in(row));
    };
#define BETWEEN \
  "SELECT " ENTRY_COLUMNS ", " REVISION " FROM nowline_ledger WHERE key BETWEEN $1 AND $2 "
    // Where there are few in all, they are the nearest.
    select(BETWEEN "ORDER BY key, id LIMIT $3", {Blob{ranges.low}, Blob{ranges.high}, few + 1},
           hit);
    if (std::ssize(rows) > few) {
      rows.clear();
      select(BETWEEN "ORDER BY key DESC, id DESC LIMIT $3",
             {Blob{ranges.low}, Blob{ranges.top}, few}, hit);
      select(BETWEEN "ORDER BY key, id LIMIT $3", {Blob{probe.key}, Blob{ranges.high}, few}, hit);
    }
#undef BETWEEN
    for (Entry& entry : rows) {
      const bool is_solid =
          entry.key.starts_with(std::string_view(probe.key).substr(0, key_end::previous));
      (is_solid ? solid_ : loose_).push_back(add(std::move(entry)));
    }
  }

  void follow(std::vector<EntryId> wanted) {
    const std::size_t most = found().entries.size() + lookup_.ancestors;
    std::unordered_set<EntryId> followed;
    for (std::size_t next = 0; next < wanted.size() && found().entries.size() < most; ++next) {
      const EntryId id = wanted[next];
      if (stop_ != nullptr && id == stop_->id) {
        add(*stop_);
      } else if (!parents_.contains(id)) {
        select("SELECT " ENTRY_COLUMNS " FROM nowline_ledger WHERE id = $1", {id},
               [this](const Row& row) { add(entry_in(row)); });
      }
      if (followed.insert(id).second) {
        wanted.push_back(parents_[id]);
      }
    }
  }

  Connection& connection_;
  const Lookup& lookup_;
  const Entry* stop_;
  Fetched fetched_;
  int statements_ = 0;
  std::unordered_map<EntryId, EntryId> parents_ = {{0, 0}};
  /// The parents of the hits that have the right turn before them, and of the others.
  std::vector<EntryId> solid_;
  std::vector<EntryId> loose_;
};

#define FOLLOWED "CASE WHEN key = $7 THEN 0 ELSE parent END AS parent"

// Each probe is its `least` in a byte, and then its key. "OFFSET 0" keeps the planner on the
// indexes, whatever it believes of the table's size.
#define HITS_OF(probes)                                                                         \
  "SELECT id, " FOLLOWED                                                                        \
  ", settled, substr(key, 1, CAST($6 AS INT)) = substr(own, 1, CAST($6 AS INT)) "               \
  "AS solid "                                                                                   \
  "FROM unnest(CAST(" probes                                                                    \
  " AS BYTEA[])) p, LATERAL (SELECT substr(p, 2) AS own, "                                      \
  "substr(p, 2, get_byte(p, 0)) AS low, decode(repeat('ff', 64), 'hex') AS rest) r, LATERAL ("  \
  "(SELECT id, parent, settled, key FROM nowline_ledger WHERE key BETWEEN low AND own || rest " \
  "ORDER BY key DESC, id DESC LIMIT $3) UNION ALL "                                             \
  "(SELECT id, parent, settled, key FROM nowline_ledger WHERE key BETWEEN own AND low || rest " \
  "ORDER BY key, id LIMIT $3)) hit"

#define LINE_OF(name, which)                                                              \
  name " AS (SELECT id, parent FROM hits WHERE " which " UNION SELECT above.* FROM " name \
       " line, LATERAL (SELECT id, " FOLLOWED                                             \
       " FROM nowline_ledger WHERE id = line.parent OFFSET 0) "                           \
       "above)"
#define ENOUGH_OF(name) "(SELECT id AS wanted FROM " name " LIMIT $4 + (SELECT count(*) FROM hits))"

// What check_quotations asks, with Digest::of spelled out, so that it needs no second round trip.
#define MAY_QUOTE                                                                                 \
  "CASE WHEN $5 = 1 AND details <> '' THEN (SELECT CAST(bool_and(EXISTS (SELECT FROM "            \
  "nowline_chunks k WHERE k.collection = CAST(quotation ->> 'collection' AS BIGINT) AND k.id = "  \
  "decode(q.document, 'hex') AND k.chunk = q.chunk AND starts_with(encode(sha256(convert_to("     \
  "q.size || ':', 'UTF8') || substr(k.text, 1, q.size)), 'hex'), q.digest))) AS INT) FROM "       \
  "json_extract_path(CAST(details AS JSON), 'quotation') quotation, json_to_recordset(quotation " \
  "-> 'passages') q (document TEXT, chunk BIGINT, size INT, digest TEXT)) END"

constexpr std::string_view find_at_once =
    "WITH RECURSIVE likely AS (" HITS_OF("$1") "), "
    "hits AS (SELECT * FROM likely UNION " HITS_OF("$2")
    " WHERE NOT EXISTS (SELECT FROM likely WHERE settled = 1)), "
    LINE_OF("solid_line", "solid") ", " LINE_OF("loose_line", "NOT solid") " "
    "SELECT entry.*, CASE WHEN row_number() OVER (PARTITION BY entry.setup) = 1 THEN "
    "(SELECT s.setup FROM nowline_setups s WHERE s.digest = entry.setup) END, " MAY_QUOTE ", " REVISION
    " FROM (" ENOUGH_OF("solid_line") " UNION " ENOUGH_OF("loose_line") ") ids, LATERAL "
    "(SELECT " ENTRY_COLUMNS " FROM nowline_ledger WHERE id = wanted OFFSET 0) entry";

Fetched find_on_server(Connection& connection, const Lookup& lookup, std::string_view stop) {
  const auto listed = [](std::span<const Probe> probes) {
    std::string list;
    for (const Probe& probe : probes) {
      list += (list.empty() ? R"(\\x)" : R"(,\\x)") +
              json::As<json::Bytes>::to(static_cast<char>(probe.least) + probe.key);
    }
    return '{' + list + '}';
  };
  Fetched fetched;
  Found& found = fetched.found;
  // The planner takes the recursion for long work, and compiling it costs more than that.
  connection.queue("SELECT set_config('jit', 'off', true)");
  connection.run(
      find_at_once,
      {lookup.likely ? listed({&*lookup.likely, 1}) : "{}", listed(lookup.others),
       std::int64_t{Probe::few}, lookup.ancestors, std::int64_t{lookup.may_read_passages ? 1 : 0},
       std::int64_t{key_end::previous}, Blob{stop}},
      [&](const Row& row) {
        fetched.revision = row.integer(15);
        Entry& entry = found.entries.emplace_back(entry_in(row));
        found.setups[entry.setup] += row.bytes(13);
        if (!row.bytes(14).empty()) {
          entry.may_quote = row.integer(14) == 1;
        }
      });
  return fetched;
}

}  // namespace

Ranges::Ranges(const Probe& probe) : low(probe.key.substr(0, probe.least)) {
  constexpr std::size_t longer_than_any = 80;
  (top = probe.key).resize(longer_than_any, '\xFF');
  (high = low).resize(longer_than_any, '\xFF');
}

Fetched find_entries(Connection& connection, bool is_local, const Lookup& lookup,
                     const Entry* stop) {
  return is_local ? FileLookup(connection, lookup, stop).run()
                  : find_on_server(connection, lookup,
                                   stop != nullptr ? std::string_view(stop->key) : "");
}

void check_quotations(Connection& connection, std::span<Entry> entries) {
  std::map<Entry*, std::set<const Quoted*>> missing;
  for (Entry& entry : entries) {
    if (!entry.details.quotation || entry.may_quote) {
      continue;
    }
    for (const Quoted& quoted : entry.details.quotation->passages) {
      missing[&entry].insert(&quoted);
      connection.queue(
          "SELECT substr(k.text, 1, CAST($1 AS INT)) FROM nowline_collections c CROSS JOIN "
          "nowline_chunks k WHERE $2 IN (0, c.serial) AND k.collection = c.serial AND k.id = $3 "
          "AND $4 IN (-1, k.chunk)",
          {quoted.size, entry.details.quotation->collection, Blob{quoted.document}, quoted.chunk},
          [&quoted, &own = missing[&entry]](const Row& row) {
            own.erase(Digest::of({row.bytes(0)}).view() == quoted.digest ? &quoted : nullptr);
          });
    }
  }
  if (!missing.empty()) {
    connection.finish();
  }
  for (const auto& [entry, passages] : missing) {
    entry->may_quote = passages.empty();
  }
}

// They are older than all the others.
bool has_first_format(Connection& connection) {
  bool found = false;
  connection.run(
      "SELECT key FROM nowline_ledger ORDER BY id LIMIT 1", {},
      [&found](const Row& row) { found = row.bytes(0).size() == first_format::key_bytes; });
  return found;
}

// No line is longer than the ids given out before its last, unless it has come to run in a circle.
std::vector<Entry> ancestors_of(Connection& connection, EntryId id, std::string_view key) {
  if (id == 0 && !key.empty()) {
    connection.run("SELECT id FROM nowline_ledger WHERE key = $1", {Blob{key}},
                   [&id](const Row& row) { id = row.integer(0); });
  }
  std::vector<Entry> entries;
  connection.run(
      "WITH RECURSIVE line (next, depth) AS (SELECT CAST($1 AS BIGINT), 1 UNION ALL "
      "SELECT parent, depth + 1 FROM line JOIN nowline_ledger ON id = next WHERE depth <= $1) "
      "SELECT " ENTRY_COLUMNS " FROM line JOIN nowline_ledger ON id = next ORDER BY depth",
      {id}, [&](const Row& row) { entries.push_back(entry_in(row)); });
  return entries;
}

std::vector<Entry> entries_of_user(Connection& connection, std::string_view end_user) {
  std::vector<Entry> entries;
  connection.run("SELECT " ENTRY_COLUMNS
                 " FROM nowline_ledger WHERE end_user = $1 AND end_user <> '' ORDER BY id",
                 {end_user}, [&](const Row& row) { entries.push_back(entry_in(row)); });
  return entries;
}

void revise_ledger(Connection& connection) {
  connection.queue("UPDATE nowline_version SET revision = revision + 1");
}

void write_entries(Connection& connection, const call::Batch& batch, std::string_view& last_setup) {
#define PARENT "COALESCE(NULLIF($1, 0), (SELECT max(id + 0) FROM nowline_ledger WHERE key = $2), 0)"
  const auto number = [](bool flag) { return std::int64_t{flag ? 1 : 0}; };
  // The guard is long and seldom differs, so it is kept once.
  if (!batch.setup.empty() && !batch.entries.empty() &&
      std::exchange(last_setup, batch.setup) != batch.setup) {
    connection.queue("INSERT INTO nowline_setups VALUES ($1, $2) ON CONFLICT DO NOTHING",
                     {Blob{batch.entries.front().setup}, batch.setup});
  }
  for (const Entry& entry : batch.entries) {
    connection.queue(
        "INSERT INTO nowline_ledger (parent, key, settled, setup, note, note_is_part, follow_up, "
        "as_of, noted_at, zone, used_at, details, end_user) SELECT " PARENT
        ", $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14 "
        "WHERE NOT EXISTS (SELECT 1 FROM nowline_ledger WHERE key = $3 AND as_of = $9)",
        {entry.parent, Blob{entry.parent_key}, Blob{entry.key}, number(entry.settled),
         Blob{entry.setup}, entry.note, number(entry.note_is_part), entry.follow_up,
         milliseconds(entry.as_of), milliseconds(entry.noted_at), entry.zone,
         milliseconds(batch.received_at),
         entry.details == Details() ? "" : json::text_of(entry.details),
         std::string_view(entry.details.end_user)});
  }
  for (const Entry& entry : batch.relinked) {
    connection.queue("UPDATE nowline_ledger SET parent = " PARENT " WHERE key = $3",
                     {entry.parent, Blob{entry.parent_key}, Blob{entry.key}});
  }
  if (!batch.relinked.empty()) {
    revise_ledger(connection);
  }
  for (const EntryId id : batch.used) {
    connection.queue("UPDATE nowline_ledger SET used_at = $1 WHERE id = $2",
                     {milliseconds(batch.received_at), id});
  }
}

}  // namespace nowline::store
