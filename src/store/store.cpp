#include "store/store.hpp"

#include <algorithm>
#include <future>

#include "audit/record.hpp"
#include "store/ledger_table.hpp"

namespace nowline::store {
namespace {

using namespace conversation;
using namespace std::chrono_literals;
using std::chrono::steady_clock;

constexpr auto pruning_interval = 10min;

// Only queues its statements. They count nothing for a record that is there already.
void write_record(Connection& connection, const audit::StoredRecord& record) {
  const auto& [requests, flagged, input_tokens, cached_tokens] = record.counts;
  connection.queue(
      "INSERT INTO nowline_counts AS c SELECT $1, $2, $3, $4, $5, $6 WHERE NOT EXISTS (SELECT 1 "
      "FROM "
      "nowline_audit WHERE id = $7 AND record = $8) ON CONFLICT (minute, profile) DO UPDATE SET "
      "requests = "
      "c.requests + $2, flagged = c.flagged + $3, input_tokens = c.input_tokens + $4, "
      "cached_tokens = c.cached_tokens + $5",
      {milliseconds(std::chrono::floor<std::chrono::minutes>(record.as_of)), requests, flagged,
       input_tokens, cached_tokens, std::string_view(record.profile), record.id, record.json});
  connection.queue(
      "INSERT INTO nowline_audit (id, received_at, as_of, verdict, model, conversation, record, "
      "profile, end_user) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) "
      "ON CONFLICT (id) DO UPDATE SET verdict = excluded.verdict, record = excluded.record",
      {record.id, milliseconds(record.received_at), milliseconds(record.as_of), record.verdict,
       record.model, record.conversation, record.json, std::string_view(record.profile),
       std::string_view(record.end_user)});
}

// By its likely probe, so that the others count for nothing.
bool is_settled(const Lookup& lookup, const Found& found) {
  return lookup.likely &&
         std::ranges::any_of(found.entries, [&probe = *lookup.likely](const Entry& one) {
           return one.settled &&
                  one.key.starts_with(std::string_view(probe.key).substr(0, probe.least));
         });
}

// One may have been stored between the two reads.
void add_unstored(Found& found, Outbox::Unstored::Entries unstored) {
  if (unstored.entries.empty()) {
    return;
  }
  std::vector<std::string_view> stored;
  std::ranges::transform(found.entries, std::back_inserter(stored),
                         [](const Entry& one) { return std::string_view(one.key); });
  std::ranges::transform(found.ancestors, std::back_inserter(stored),
                         [](const auto& one) { return std::string_view(one->key); });
  std::erase_if(unstored.entries,
                [&stored](const auto& one) { return std::ranges::count(stored, one->key) > 0; });
  for (const auto& entry : unstored.entries) {
    found.entries.push_back(*entry);
  }
  for (const auto& [digest, setup] : unstored.setups) {
    found.setups.try_emplace(std::string(digest), setup);
  }
}

}  // namespace

Store::Store(std::string url, std::filesystem::path data_dir, Retention retention,
             std::size_t cache_bytes)
    : database_(std::move(url), std::move(data_dir)),
      retention_(retention),
      lines_(std::make_shared<Lines>(cache_bytes)),
      outbox_([this](std::span<const call::Batch* const> batches) { write(batches); },
              database_.outbox_folder(), database_.is_local()) {}

// Format 1 had no tenants.
Store::Store(const Store& usual, std::string_view tenant, std::filesystem::path data_dir,
             Retention retention)
    : database_(usual.database_, tenant, std::move(data_dir)),
      retention_(retention),
      knows_format_(true),
      lines_(usual.lines_),
      outbox_([this](std::span<const call::Batch* const> batches) { write(batches); },
              database_.outbox_folder(), database_.is_local()) {}

void Store::open(Outbox::Done on_failure) {
  learn_format(Lease(database_).connection());
  is_first_use_ = false;
  serve(std::move(on_failure));
  outbox_.adopt_files();
}

void Store::serve(Outbox::Done on_failure) {
  readers_.linger();
  outbox_.serve(std::move(on_failure));
}

bool Store::learn_format(Connection& connection) {
  if (!knows_format_) {
    has_first_format_ = store::has_first_format(connection);
    knows_format_ = true;
  }
  return has_first_format_;
}

void Store::close() {
  readers_.join();
  outbox_.close();
}

void Store::find(Lookup lookup, Deadline deadline, std::function<void(Found)> done) {
  auto line = lines_->likely_for(lookup);
  Outbox::Unstored unstored = outbox_.find(lookup);
  auto read = [this, known = std::move(line), asked = std::move(lookup),
               waiting = std::move(unstored), give = std::move(done),
               until = steady_clock::now() + deadline.left]() mutable {
    Found found{.failure = std::string(Deadline::missed)};
    try {
      if (const auto left =
              std::chrono::ceil<std::chrono::milliseconds>(until - steady_clock::now());
          left > 0ms || database_.is_local()) {
        // Giving up on a connection that is only slow would cost the next request a new one.
        Lease lease(database_, left + quick_patience);
        const bool is_lacking = !asked.has_first_format && learn_format(lease.connection());
        found = is_lacking
                    ? Found{.wants_first_format = true}
                    : lines_->find(asked, std::move(known), [&](const Entry* stop) {
                        return find_entries(lease.connection(), database_.is_local(), asked, stop);
                      });
        if (!is_settled(asked, found)) {
          add_unstored(found, std::move(waiting.others));
        }
        add_unstored(found, std::move(waiting.likely));
        if (asked.may_read_passages) {
          check_quotations(lease.connection(), found.entries);
        }
      }
    } catch (const std::exception& error) {
      found = {.failure = error.what()};
    }
    give(std::move(found));
  };
  database_.is_local() ? read() : readers_.post(std::move(read));
}

void Store::save(call::Batch batch, Outbox::Done done) {
  outbox_.add(std::move(batch), std::move(done));
}

template <class Value, class Start>
std::optional<Value> Store::await(Deadline& deadline, const Start& start) {
  // The deadline is for a store that is open.
  deadline.left += is_first_use_.exchange(false) ? quick_patience : 0s;
  const auto began = steady_clock::now();
  const auto promise = std::make_shared<std::promise<Value>>();
  std::future<Value> future = promise->get_future();
  start([promise](Value value) { promise->set_value(std::move(value)); });
  const bool has_come = future.wait_for(deadline.left) == std::future_status::ready;
  deadline.spend_since(began);
  return has_come ? std::optional(future.get()) : std::nullopt;
}

Found Store::find(Lookup lookup, Deadline& deadline) {
  return await<Found>(deadline, [&](const auto& done) { find(std::move(lookup), deadline, done); })
      .value_or(Found{.failure = std::string(Deadline::missed)});
}

std::string Store::save(call::Batch batch, Deadline& deadline) {
  std::string failure = await<std::string>(deadline, [&](const auto& done) {
                          save(std::move(batch), done);
                        }).value_or(std::string(Deadline::missed));
  if (!failure.empty()) {
    leave_for_later();
  }
  return failure;
}

void Store::write(std::span<const call::Batch* const> batches) {
  // Another process may hold the file for long, and the outbox will try again.
  Lease lease(database_, database_.is_local() ? 200ms : 5000ms);
  Connection& connection = lease.connection();
  connection.queue(connection.dialect().begin_write);
  for (std::string_view last_setup; const call::Batch* batch : batches) {
    write_entries(connection, *batch, last_setup);
  }
  // Last, since every replica waits for the minute's counts.
  for (const call::Batch* batch : batches) {
    for (const audit::StoredRecord& record : batch->records) {
      write_record(connection, record);
    }
  }
  if (std::chrono::abs(batches.back()->received_at - pruned_at_.load()) >= pruning_interval) {
    prune(connection, batches.back()->received_at);
  }
  connection.run("COMMIT");
}

bool Store::is_due_pruning(Instant now) {
  return std::chrono::abs(now - pruned_at_.load()) >= pruning_interval && outbox_.is_empty();
}

void Store::prune(Connection& connection, Instant now) {
  // Few enough that the writes which wait behind them are not held up.
  constexpr std::int64_t rows = 500;
  const auto counter = [this] {
    return [this, count = 0](const Row& /*row*/) mutable {
      pruned_at_ = ++count == rows ? Instant() : pruned_at_.load();
    };
  };
  pruned_at_ = now;
  connection.queue("SELECT revision FROM nowline_version", {}, [this](const Row& row) {
    if (const std::int64_t before = revision_.exchange(row.integer(0));
        row.integer(0) != std::max<std::int64_t>(before, 0)) {
      forget_cached();
    }
  });
  if (retention_.ledger_days > 0) {
    // An entry's last use is recorded only once in a while, so it may have been that much later.
    connection.queue(
        "DELETE FROM nowline_ledger WHERE id IN (SELECT id FROM nowline_ledger WHERE used_at < $1 "
        "ORDER BY used_at LIMIT $2) RETURNING id",
        {milliseconds(now - std::chrono::days(retention_.ledger_days) - use_precision), rows},
        counter());
  }
  if (retention_.audit_days > 0) {
    // An id begins with the time of its record, so its index serves here too.
    connection.queue(
        "DELETE FROM nowline_audit WHERE id IN (SELECT id FROM nowline_audit WHERE id < $1 ORDER "
        "BY id LIMIT $2) RETURNING sequence",
        {audit::id_prefix(now - std::chrono::days(retention_.audit_days)), rows}, counter());
  }
}

void Store::forget_cached() {
  lines_->clear();
  if (on_erasure) {
    on_erasure();
  }
}

UserData Store::export_user(std::string_view end_user) {
  outbox_.settle();
  Lease lease(database_, long_patience);
  lease.connection().run(lease.connection().dialect().begin_read);
  UserData data = UserData::read(lease.connection(), end_user);
  lease.connection().run("COMMIT");
  return data;
}

UserData Store::erase_user(std::string_view end_user) {
  if (!outbox_.settle()) {
    throw Error(ErrorCode::store_failed,
                "Some turns are still waiting for the store, and would outlive this. Try again.");
  }
  Lease lease(database_, long_patience);
  Connection& connection = lease.connection();
  connection.run(connection.dialect().begin_write);
  UserData data = UserData::read(connection, end_user);
  data.erase(connection, end_user);
  connection.run("COMMIT");
  if (database_.is_local()) {
    connection.set_patience(quick_patience);
    connection.run("PRAGMA wal_checkpoint(TRUNCATE)");  // The log still has the old pages.
  }
  forget_cached();
  return data;
}

std::vector<Entry> Store::ancestors(EntryId id, std::string_view key) {
  outbox_.settle();
  return ancestors_of(Lease(database_).connection(), id, key);
}

std::vector<audit::StoredRecord> Store::records(const audit::Filter& filter) {
  if (auto waiting = filter.id.empty() ? std::nullopt : outbox_.record(filter.id)) {
    return {*std::move(waiting)};
  }
  outbox_.settle();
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
  require(!filter.profile.empty(), "profile =", filter.profile);
  require(filter.time.from.has_value(),
          "as_of >=", milliseconds(filter.time.from.value_or(Instant())));
  require(filter.time.until.has_value(), "as_of <",
          milliseconds(filter.time.until.value_or(Instant())));
  require(filter.before.has_value(), "sequence <", filter.before.value_or(0));
  std::vector<std::string> patterns(filter.holds.size(), "%");
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    for (const char byte : filter.holds[index]) {
      patterns[index].append(byte == '%' || byte == '_' || byte == '!' ? "!" : "") += byte;
    }
    values.emplace_back(patterns[index] += '%');
    sql += fmt::format(" AND lower(record) LIKE lower(${}) ESCAPE '!'", values.size());
  }
  // The indexes leave the usual values out, and a planner must be told that these are not asked
  // for.
  sql += filter.verdict.empty() || filter.verdict == "ok" ? "" : " AND verdict <> 'ok'";
  sql += filter.conversation.empty() ? "" : " AND conversation <> ''";
  sql += filter.profile.empty() ? "" : " AND profile <> ''";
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

InstantRange Store::counted() {
  outbox_.settle();
  InstantRange range;
  Lease(database_).connection().run(
      "SELECT minute, (SELECT MAX(minute) FROM nowline_counts) FROM nowline_counts ORDER BY minute "
      "LIMIT 1",
      {}, [&range](const Row& row) {
        range = {instant_in(row, 0), instant_in(row, 1) + std::chrono::minutes(1)};
      });
  return range;
}

std::vector<audit::Counts> Store::counts(const InstantRange& time, std::chrono::minutes step,
                                         std::int64_t steps, std::string_view profile) {
  outbox_.settle();
  const Instant from = time.from.value();
  std::vector<audit::Counts> sums(steps);
  Lease(database_).connection().run(
      "SELECT (minute - $1) / $2, CAST(SUM(requests) AS BIGINT), CAST(SUM(flagged) AS BIGINT), "
      "CAST(SUM(input_tokens) AS BIGINT), CAST(SUM(cached_tokens) AS BIGINT) FROM nowline_counts "
      "WHERE minute >= $1 AND minute < $3 AND $4 IN (profile, '') GROUP BY 1",
      {milliseconds(from), Instant::duration(step).count(),
       milliseconds(std::min(time.until.value(), from + step * steps)), profile},
      [&sums](const Row& row) {
        sums.at(row.integer(0)) = {row.integer(1), row.integer(2), row.integer(3), row.integer(4)};
      });
  return sums;
}

}  // namespace nowline::store
