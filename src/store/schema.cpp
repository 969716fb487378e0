#include <array>
#include <span>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "store/connection.hpp"
#include "text/text.hpp"

namespace nowline::store {
namespace {

// Step N takes a store from version N to N + 1. A step that has been released never changes.
// Times are milliseconds since 1970.
constexpr std::array<std::string_view, 4> migrations = {R"(
  CREATE TABLE nowline_version (version BIGINT NOT NULL);
  INSERT INTO nowline_version VALUES (0);

  CREATE TABLE nowline_setups (digest {blob} PRIMARY KEY, setup TEXT NOT NULL);
  CREATE TABLE nowline_ledger (
    id {id}, key {blob} NOT NULL, parent BIGINT NOT NULL, setup {blob} NOT NULL,
    note TEXT NOT NULL, note_is_part BIGINT NOT NULL, follow_up TEXT NOT NULL,
    as_of BIGINT NOT NULL, noted_at BIGINT NOT NULL, zone TEXT NOT NULL, used_at BIGINT NOT NULL);
  CREATE INDEX nowline_ledger_by_key ON nowline_ledger (key, id);
  CREATE INDEX nowline_ledger_by_use ON nowline_ledger (used_at);

  CREATE TABLE nowline_audit (
    sequence {id}, id TEXT NOT NULL UNIQUE, received_at BIGINT NOT NULL, as_of BIGINT NOT NULL,
    verdict TEXT NOT NULL, model TEXT NOT NULL, conversation TEXT NOT NULL, record TEXT NOT NULL);
  CREATE INDEX nowline_audit_by_verdict ON nowline_audit (verdict, sequence) WHERE verdict <> 'ok';
  CREATE INDEX nowline_audit_by_conversation ON nowline_audit (conversation, sequence) WHERE conversation <> '';
  CREATE TABLE nowline_counts (
    minute BIGINT PRIMARY KEY, requests BIGINT NOT NULL, flagged BIGINT NOT NULL,
    input_tokens BIGINT NOT NULL, cached_tokens BIGINT NOT NULL);
  CREATE TABLE nowline_variables (
    conversation {blob} NOT NULL, key {blob} NOT NULL, value TEXT NOT NULL, lifetime TEXT NOT NULL,
    updated_at BIGINT NOT NULL, PRIMARY KEY (conversation, key));
  CREATE TABLE nowline_collections (
    serial {id}, name TEXT NOT NULL UNIQUE, revision BIGINT NOT NULL, zone TEXT NOT NULL,
    alpha TEXT NOT NULL, half_life_days TEXT NOT NULL, dimension BIGINT NOT NULL,
    model {blob} NOT NULL, documents BIGINT NOT NULL, chunks BIGINT NOT NULL, numbered BIGINT NOT NULL);
  CREATE TABLE nowline_chunks (
    collection BIGINT NOT NULL, number BIGINT NOT NULL, id {blob} NOT NULL, chunk BIGINT NOT NULL,
    text {blob} NOT NULL, created_at BIGINT NOT NULL, valid_from BIGINT NOT NULL,
    valid_until BIGINT NOT NULL, key {blob} NOT NULL, metadata TEXT NOT NULL,
    PRIMARY KEY (collection, number));
  CREATE INDEX nowline_chunks_by_id ON nowline_chunks (collection, id, chunk, number);
  CREATE TABLE nowline_blocks (
    collection BIGINT NOT NULL, block BIGINT NOT NULL, revision BIGINT NOT NULL,
    facts {blob} NOT NULL, metadata TEXT NOT NULL, codes {blob} NOT NULL, PRIMARY KEY (collection, block));
  CREATE TABLE nowline_postings (
    collection BIGINT NOT NULL, term BIGINT NOT NULL, chunk_group BIGINT NOT NULL,
    postings {blob} NOT NULL, PRIMARY KEY (collection, term, chunk_group));
)",
                                                        R"(
  ALTER TABLE nowline_ledger ADD COLUMN settled BIGINT NOT NULL DEFAULT 1;
  ALTER TABLE nowline_ledger ADD COLUMN details TEXT NOT NULL DEFAULT '';
)",
                                                        R"(
  ALTER TABLE nowline_audit ADD COLUMN profile TEXT NOT NULL DEFAULT '';
  CREATE INDEX nowline_audit_by_profile ON nowline_audit (profile, sequence) WHERE profile <> '';
  ALTER TABLE nowline_chunks ADD COLUMN details TEXT NOT NULL DEFAULT '{{}}';
  ALTER TABLE nowline_counts RENAME TO nowline_old_counts;
  CREATE TABLE nowline_counts (
    minute BIGINT NOT NULL, requests BIGINT NOT NULL, flagged BIGINT NOT NULL,
    input_tokens BIGINT NOT NULL, cached_tokens BIGINT NOT NULL, profile TEXT NOT NULL,
    CONSTRAINT nowline_counts_by_minute PRIMARY KEY (minute, profile));
  INSERT INTO nowline_counts SELECT *, '' FROM nowline_old_counts;
  DROP TABLE nowline_old_counts;
)",
                                                        R"(
  ALTER TABLE nowline_version ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
  ALTER TABLE nowline_ledger ADD COLUMN end_user TEXT NOT NULL DEFAULT '';
  CREATE INDEX nowline_ledger_by_user ON nowline_ledger (end_user) WHERE end_user <> '';
  ALTER TABLE nowline_audit ADD COLUMN end_user TEXT NOT NULL DEFAULT '';
  CREATE INDEX nowline_audit_by_user ON nowline_audit (end_user) WHERE end_user <> '';
  ALTER TABLE nowline_variables ADD COLUMN end_user TEXT NOT NULL DEFAULT '';
  CREATE INDEX nowline_variables_by_user ON nowline_variables (end_user) WHERE end_user <> '';
  CREATE TABLE nowline_tokens (
    id TEXT PRIMARY KEY, digest {blob} NOT NULL, tenant TEXT NOT NULL, scopes TEXT NOT NULL,
    label TEXT NOT NULL, created_at BIGINT NOT NULL, revoked_at BIGINT NOT NULL);
)"};

std::size_t version_of(Connection& connection) {
  bool exists = false;
  connection.run(connection.dialect().find_version_table, {},
                 [&](const Row& /*row*/) { exists = true; });
  std::size_t version = 0;
  if (exists) {
    connection.run("SELECT version FROM nowline_version", {},
                   [&](const Row& row) { version = row.integer(0); });
  }
  if (version > migrations.size()) {
    throw Error(ErrorCode::store_failed,
                fmt::format("The store has format {}, and this release reads up to {}. Upgrade "
                            "nowline, or use another store.",
                            version, migrations.size()));
  }
  return version;
}

}  // namespace

void prepare_schema(Connection& connection) {
  const bool is_current = version_of(connection) == migrations.size();
  connection.adopt();
  if (is_current) {
    return;
  }

  const Dialect& dialect = connection.dialect();
  connection.set_patience(long_patience);
  connection.run(dialect.begin_write);
  connection.run(dialect.lock_schema);
  for (const std::string_view step : std::span(migrations).subspan(version_of(connection))) {
    for (const std::string_view statement : text::split(step, ';')) {
      connection.run(fmt::format(fmt::runtime(statement), fmt::arg("id", dialect.id_column),
                                 fmt::arg("blob", dialect.blob)));
    }
  }
  connection.run("UPDATE nowline_version SET version = $1",
                 {static_cast<std::int64_t>(migrations.size())});
  connection.run("COMMIT");
}

}  // namespace nowline::store
