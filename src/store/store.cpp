#include "store/store.hpp"

#include <algorithm>
#include <exception>

#include <fmt/format.h>

#include "audit/record.hpp"
#include "nowline/error.hpp"
#include "store/connection.hpp"

namespace nowline::store {
namespace {

using conversation::Digest;
using conversation::Entry;
using conversation::key_bytes;

#define ENTRY_COLUMNS \
  "id, key, parent, note, note_is_part, follow_up, as_of, noted_at, zone, used_at"

Entry entry_in(const Row& row) {
  return {.id = row.integer(0),
          .key = std::string(row.bytes(1)),
          .parent = row.integer(2),
          .note = std::string(row.bytes(3)),
          .note_is_part = row.integer(4) != 0,
          .follow_up = std::string(row.bytes(5)),
          .as_of = instant_in(row, 6),
          .noted_at = instant_in(row, 7),
          .zone = std::string(row.bytes(8)),
          .used_at = instant_in(row, 9)};
}

std::string last_key_with(std::string_view prefix) {
  return std::string(prefix).append(key_bytes - prefix.size(), '\xFF');
}

void insert_entries(Connection& connection, const Batch& batch, std::string_view& known_setup,
                    Digest& digest) {
  for (const Entry& entry : batch.entries) {
    // The guard is long and seldom differs, so it is kept once.
    if (known_setup.empty() || entry.setup != known_setup) {
      known_setup = entry.setup;
      digest = Digest::of({entry.setup});
      connection.run("INSERT INTO nowline_setups VALUES ($1, $2) ON CONFLICT DO NOTHING",
                     {Blob{digest.view()}, entry.setup});
    }
    connection.run(
        "INSERT INTO nowline_ledger (key, parent, setup, note, note_is_part, follow_up, as_of, "
        "noted_at, zone, used_at) "
        "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
        {Blob{entry.key}, entry.parent, Blob{digest.view()}, entry.note,
         std::int64_t{entry.note_is_part ? 1 : 0}, entry.follow_up, milliseconds(entry.as_of),
         milliseconds(entry.noted_at), entry.zone, milliseconds(batch.used_at)});
  }
}

void add_counts(Connection& connection, std::span<const Batch> batches) {
  std::map<Instant, audit::Counts> by_minute;
  for (const Batch& batch : batches) {
    for (const audit::StoredRecord& record : batch.records) {
      audit::Counts& sum = by_minute[std::chrono::floor<std::chrono::minutes>(record.as_of)];
      sum = {sum.requests + record.counts.requests, sum.flagged + record.counts.flagged,
             sum.input_tokens + record.counts.input_tokens,
             sum.cached_tokens + record.counts.cached_tokens};
    }
  }
  for (const auto& [minute, sum] : by_minute) {
    connection.run(
        "INSERT INTO nowline_counts AS c VALUES ($1, $2, $3, $4, $5) ON CONFLICT (minute) DO "
        "UPDATE SET requests = c.requests + $2, flagged = c.flagged + $3, input_tokens = "
        "c.input_tokens + $4, cached_tokens = c.cached_tokens + $5",
        {milliseconds(minute), sum.requests, sum.flagged, sum.input_tokens, sum.cached_tokens});
  }
}

void insert_record(Connection& connection, const audit::StoredRecord& record) {
  connection.run(
      "INSERT INTO nowline_audit (id, received_at, as_of, verdict, model, conversation, record) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7) "
      "ON CONFLICT (id) DO UPDATE SET verdict = excluded.verdict, record = excluded.record",
      {record.id, milliseconds(record.received_at), milliseconds(record.as_of), record.verdict,
       record.model, record.conversation, record.json});
}

}  // namespace

Store::Store(std::string url, std::filesystem::path data_dir)
    : database_(std::move(url), std::move(data_dir)) {}

void Store::open() {
  Lease(database_).connection();
}

std::vector<Entry> Store::newest(std::string_view prefix, int limit) {
  std::vector<Entry> entries;
  const auto add = [&](const Row& row) {
    recent_.add(entries.emplace_back(entry_in(row)));
    entries.back().setup = row.bytes(10);
  };
#define WITH_SETUP        \
  "SELECT " ENTRY_COLUMNS \
  ", (SELECT s.setup FROM nowline_setups s WHERE s.digest = l.setup) FROM nowline_ledger l "
  Lease lease(database_);
  if (prefix.size() == key_bytes) {
    lease.connection().run(WITH_SETUP "WHERE key = $1 ORDER BY id DESC LIMIT $2",
                           {Blob{prefix}, std::int64_t{limit}}, add);
  } else {
    // "id + 0" keeps the planner on the key's index, and off a walk down the whole table.
    lease.connection().run(WITH_SETUP
                           "WHERE id IN (SELECT id FROM nowline_ledger WHERE key BETWEEN $1 AND $2 "
                           "ORDER BY id + 0 DESC LIMIT $3) ORDER BY id + 0 DESC",
                           {Blob{prefix}, Blob{last_key_with(prefix)}, std::int64_t{limit}}, add);
  }
#undef WITH_SETUP
  return entries;
}

std::optional<std::size_t> Store::first_known(std::span<const std::string_view> prefixes) {
  std::optional<std::size_t> found;
  Lease lease(database_);
  Connection& connection = lease.connection();
  connection.run("BEGIN");
  for (std::size_t index = 0; index < prefixes.size() && !found; ++index) {
    connection.run("SELECT id FROM nowline_ledger WHERE key BETWEEN $1 AND $2 ORDER BY key LIMIT 1",
                   {Blob{prefixes[index]}, Blob{last_key_with(prefixes[index])}},
                   [&](const Row& /*row*/) { found = index; });
  }
  connection.run("COMMIT");
  return found;
}

std::vector<Entry> Store::ancestors(conversation::EntryId id, int limit) {
  std::vector<Entry> entries;
  recent_.add_line_to(entries, id, limit);
  const std::int64_t left = limit - std::ssize(entries);
  id = entries.empty() ? id : entries.back().parent;
  if (left == 0 || id == 0) {
    return entries;
  }

  Lease(database_).connection().run(
      "WITH RECURSIVE line (next, depth) AS (SELECT CAST($1 AS BIGINT), 1 UNION ALL "
      "SELECT parent, depth + 1 FROM line JOIN nowline_ledger ON id = next WHERE depth < $2) "
      "SELECT " ENTRY_COLUMNS " FROM line JOIN nowline_ledger ON id = next",
      {id, left}, [&](const Row& row) { recent_.add(entries.emplace_back(entry_in(row))); });
  std::ranges::sort(entries, std::greater(), &Entry::id);
  return entries;
}

std::vector<audit::StoredRecord> Store::records(const audit::Filter& filter) {
  std::string sql =
      "SELECT id, received_at, as_of, verdict, model, conversation, record, sequence FROM "
      "nowline_audit WHERE 1 = 1";
  std::vector<Value> values;
  const auto require = [&](bool wanted, std::string_view condition, Value value) {
    if (wanted) {
      values.push_back(value);
      sql += fmt::format(" AND {} ${}", condition, values.size());
    }
  };
  require(!filter.id.empty(), "id =", filter.id);
  require(!filter.verdict.empty(), "verdict =", filter.verdict);
  require(!filter.model.empty(), "model =", filter.model);
  require(!filter.conversation.empty(), "conversation =", filter.conversation);
  require(filter.time.from.has_value(),
          "as_of >=", milliseconds(filter.time.from.value_or(Instant())));
  require(filter.time.until.has_value(), "as_of <",
          milliseconds(filter.time.until.value_or(Instant())));
  require(filter.before.has_value(), "sequence <", filter.before.value_or(0));
  // The indexes leave the usual values out, and a planner must be told that these are not asked
  // for.
  sql += filter.verdict.empty() || filter.verdict == "ok" ? "" : " AND verdict <> 'ok'";
  sql += filter.conversation.empty() ? "" : " AND conversation <> ''";
  values.emplace_back(std::int64_t{filter.limit});
  sql += fmt::format(" ORDER BY sequence DESC LIMIT ${}", values.size());

  std::vector<audit::StoredRecord> records;
  Lease(database_).connection().run(sql, values, [&records](const Row& row) {
    records.push_back({std::string(row.bytes(0)), instant_in(row, 1), instant_in(row, 2),
                       std::string(row.bytes(3)), std::string(row.bytes(4)),
                       std::string(row.bytes(5)), std::string(row.bytes(6)), row.integer(7)});
  });
  return records;
}

std::vector<audit::Counts> Store::counts(Instant from, std::chrono::minutes step,
                                         std::int64_t steps) {
  std::vector<audit::Counts> sums(steps);
  Lease(database_).connection().run(
      "SELECT (minute - $1) / $2, CAST(SUM(requests) AS BIGINT), CAST(SUM(flagged) AS BIGINT), "
      "CAST(SUM(input_tokens) AS BIGINT), CAST(SUM(cached_tokens) AS BIGINT) FROM nowline_counts "
      "WHERE minute >= $1 AND minute < $3 GROUP BY 1",
      {milliseconds(from), Instant::duration(step).count(), milliseconds(from + step * steps)},
      [&sums](const Row& row) {
        sums.at(row.integer(0)) = {row.integer(1), row.integer(2), row.integer(3), row.integer(4)};
      });
  return sums;
}

void Store::write(std::span<const Batch> batches) {
  Lease lease(database_);
  Connection& connection = lease.connection();
  std::string_view known_setup;
  Digest digest;
  connection.run(connection.dialect().begin_write);
  for (const Batch& batch : batches) {
    insert_entries(connection, batch, known_setup, digest);
    for (const conversation::EntryId id : batch.used) {
      connection.run("UPDATE nowline_ledger SET used_at = $1 WHERE id = $2",
                     {milliseconds(batch.used_at), id});
    }
    for (const audit::StoredRecord& record : batch.records) {
      insert_record(connection, record);
    }
  }
  add_counts(connection, batches);
  connection.run("COMMIT");

  for (const Batch& batch : batches) {
    for (const conversation::EntryId id : batch.used) {
      recent_.set_used(id, batch.used_at);
    }
  }
}

bool Store::prune(std::optional<Instant> entries_used_before,
                  std::optional<Instant> records_before) {
  // Few enough that the writes which wait behind them are not held up.
  constexpr std::int64_t rows = 500;
  std::int64_t entries = 0;
  std::int64_t records = 0;
  Lease lease(database_);
  if (entries_used_before) {
    lease.connection().run(
        "DELETE FROM nowline_ledger WHERE id IN (SELECT id FROM nowline_ledger WHERE used_at < $1 "
        "ORDER BY used_at LIMIT $2) RETURNING id",
        {milliseconds(*entries_used_before), rows}, [&entries](const Row& /*row*/) { ++entries; });
  }
  if (records_before) {
    // An id begins with the time of its record, so its index serves here too.
    lease.connection().run(
        "DELETE FROM nowline_audit WHERE id IN (SELECT id FROM nowline_audit WHERE id < $1 ORDER "
        "BY id LIMIT $2) RETURNING sequence",
        {audit::id_prefix(*records_before), rows}, [&records](const Row& /*row*/) { ++records; });
  }
  if (entries > 0) {
    recent_.clear();
  }
  return entries == rows || records == rows;
}

}  // namespace nowline::store
