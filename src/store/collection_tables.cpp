#include "store/collection_tables.hpp"

#include <charconv>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>

#include <fmt/format.h>

#include "store/vector_table.hpp"
#include "text/text.hpp"

namespace nowline::store {
namespace {

using namespace retrieval;

constexpr std::string_view collection_columns =
    "name, serial, revision, zone, alpha, half_life_days, dimension, model, documents, chunks, "
    "numbered";

Collection collection_in(const Row& row) {
  const auto real = [&row](int column) {
    double number = 0;
    std::from_chars(row.bytes(column).begin(), row.bytes(column).end(), number);
    return number;
  };
  return {std::string(row.bytes(0)),
          row.integer(1),
          row.integer(2),
          std::string(row.bytes(3)),
          real(4),
          real(5),
          row.integer(6),
          std::string(row.bytes(7)),
          row.integer(8),
          row.integer(9),
          row.integer(10)};
}

class SqlShelf final : public Shelf {
 public:
  SqlShelf(Connection& connection, bool is_local, Collection known)
      : connection_(connection),
        is_local_(is_local),
        serial_(known.serial),
        vectors_(connection, !is_local, serial_) {
    collection = std::move(known);
  }

  std::vector<std::int64_t> block_revisions() override {
    std::vector<std::int64_t> revisions;
    connection_.run("SELECT revision FROM nowline_blocks WHERE collection = $1 ORDER BY block",
                    {serial_}, [&](const Row& row) { revisions.push_back(row.integer(0)); });
    return revisions;
  }

  Block block(std::int64_t index, bool with_codes) override {
    Block read;
    connection_.run(
        fmt::format(
            "SELECT facts, metadata{} FROM nowline_blocks WHERE collection = $1 AND block = $2",
            with_codes ? ", codes" : ""),
        {serial_, index}, [&](const Row& row) {
          read = Block::decode(row.bytes(0), row.bytes(1), with_codes ? row.bytes(2) : "");
        });
    return read;
  }

  void put_block(std::int64_t index, const Block& block) override {
    connection_.run(
        "INSERT INTO nowline_blocks VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (collection, "
        "block) DO UPDATE SET revision = excluded.revision, facts = excluded.facts, metadata = "
        "excluded.metadata, codes = excluded.codes",
        {serial_, index, collection.revision, Blob{block.facts_bytes()}, block.metadata_lines(),
         Blob{block.codes}});
  }

  void each_posting_list(std::span<const Term> terms,
                         const std::function<void(Term, Number, std::string_view)>& read) override {
    // A long question would otherwise wait for a server once for each word.
    constexpr std::size_t most_at_once = 1000;
    for (std::size_t first = 0; first < terms.size(); first += most_at_once) {
      const auto some = terms.subspan(first, std::min(most_at_once, terms.size() - first));
      connection_.run(
          fmt::format("SELECT term, chunk_group, postings FROM nowline_postings WHERE collection = "
                      "$1 AND term {} ORDER BY term, chunk_group",
                      connection_.dialect().in_list),
          {serial_,
           fmt::format("[{}]",
                       fmt::join(std::vector<std::int64_t>(some.begin(), some.end()), ","))},
          [&read](const Row& row) {
            read(row.integer(0), static_cast<Number>(row.integer(1)), row.bytes(2));
          });
    }
  }

  void append_postings(Term term, Number group, std::string_view postings) override {
    connection_.run(append_postings_, {serial_, static_cast<std::int64_t>(term),
                                       std::int64_t{group}, Blob{postings}});
  }

  std::vector<Passage> chunks(std::span<const Number> numbers) override {
    std::unordered_map<std::int64_t, Passage> read;
    connection_.run(
        fmt::format("SELECT number, id, chunk, text, created_at, valid_from, valid_until, key, "
                    "metadata, details FROM nowline_chunks WHERE collection = $1 AND number {}",
                    connection_.dialect().in_list),
        {serial_, fmt::format("[{}]", fmt::join(numbers, ","))}, [&read](const Row& row) {
          read[row.integer(0)] = {std::string(row.bytes(1)),
                                  static_cast<int>(row.integer(2)),
                                  std::string(row.bytes(3)),
                                  {instant_in(row, 4), instant_in(row, 5), instant_in(row, 6)},
                                  std::string(row.bytes(7)),
                                  std::string(row.bytes(8)),
                                  {},
                                  json::parse<PassageDetails>(row.bytes(9))};
        });

    std::vector<Vector> own_vectors =
        has_vectors() ? vectors_.get(numbers) : std::vector<Vector>(numbers.size());
    std::vector<Passage> in_order;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      in_order.emplace_back(std::move(read.at(numbers[index]))).vector =
          std::move(own_vectors[index]);
    }
    return in_order;
  }

  std::vector<Vector> vectors(std::span<const Number> numbers) override {
    return vectors_.get(numbers);
  }

  std::vector<Number> numbers_of(std::string_view id) override {
    return numbers(
        "SELECT number FROM nowline_chunks WHERE collection = $1 AND id = $2 ORDER BY chunk",
        {serial_, Blob{id}});
  }

  std::vector<Number> first_chunks(std::string_view after, int limit) override {
    return numbers(
        "SELECT number FROM nowline_chunks WHERE collection = $1 AND id > $2 AND chunk = 0 ORDER "
        "BY id LIMIT $3",
        {serial_, Blob{after}, std::int64_t{limit}});
  }

  void each_opening(Number first, Number end,
                    const std::function<void(Number, const Passage&)>& read) override {
    connection_.run(
        "SELECT number, substr(text, 1, 204), metadata, details FROM nowline_chunks WHERE "
        "collection = $1 AND number >= $2 AND number < $3 AND chunk = 0 ORDER BY number",
        {serial_, std::int64_t{first}, std::int64_t{end}}, [&read](const Row& row) {
          // The database may have cut a character.
          read(static_cast<Number>(row.integer(0)),
               {.text = std::string(text::prefix(row.bytes(1), 200)),
                .metadata = std::string(row.bytes(2)),
                .details = json::parse<PassageDetails>(row.bytes(3))});
        });
  }

  void put_chunk(Number number, const Passage& chunk) override {
    const auto& [created_at, valid_from, valid_until] = chunk.dates;
    connection_.run(
        "INSERT INTO nowline_chunks VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
        {serial_, std::int64_t{number}, Blob{chunk.id}, std::int64_t{chunk.chunk}, Blob{chunk.text},
         milliseconds(created_at), milliseconds(valid_from), milliseconds(valid_until),
         Blob{chunk.key}, chunk.metadata, json::text_of(chunk.details)});
    if (has_vectors()) {
      vectors_.put(number, chunk.vector);
    }
  }

  void erase_chunk(Number number) override {
    connection_.run("DELETE FROM nowline_chunks WHERE collection = $1 AND number = $2",
                    {serial_, std::int64_t{number}});
    if (has_vectors()) {
      vectors_.erase(number);
    }
  }

  void clear() override {
    for (const char* table : {"chunks", "blocks", "postings"}) {
      connection_.run(fmt::format("DELETE FROM nowline_{} WHERE collection = $1", table),
                      {serial_});
    }
    if (has_vectors()) {
      vectors_.clear();
    }
  }

  bool scans_vectors() const override { return !is_local_; }

  std::vector<std::pair<Number, float>> nearest(const Vector& query, int count) override {
    return vectors_.nearest(query, count);
  }

 private:
  bool has_vectors() const { return collection.dimension > 0; }

  std::vector<Number> numbers(std::string_view sql, const std::vector<Value>& values) {
    std::vector<Number> found;
    connection_.run(sql, values, [&found](const Row& row) {
      found.push_back(static_cast<Number>(row.integer(0)));
    });
    return found;
  }

  Connection& connection_;
  bool is_local_;
  std::int64_t serial_;
  VectorTable vectors_;
  std::string append_postings_ = fmt::format(
      "INSERT INTO nowline_postings VALUES ($1, $2, $3, $4) ON CONFLICT (collection, term, "
      "chunk_group) DO UPDATE SET postings = CAST(nowline_postings.postings || excluded.postings "
      "AS {})",
      connection_.dialect().blob);
};

std::optional<Collection> one_collection(Connection& connection, const std::string& sql,
                                         const std::vector<Value>& values) {
  std::optional<Collection> found;
  connection.run(sql, values, [&found](const Row& row) { found = collection_in(row); });
  return found;
}

// Changing its row also makes any other writer of the collection wait.
Collection begin_change(Connection& connection, std::string_view name) {
  const Collection usual;
  connection.run(connection.dialect().begin_write);
  return one_collection(
             connection,
             fmt::format("INSERT INTO nowline_collections (name, revision, zone, alpha, "
                         "half_life_days, dimension, model, documents, chunks, numbered) VALUES "
                         "($1, 1, '', $2, $3, 0, $4, 0, 0, 0) ON CONFLICT (name) DO UPDATE SET "
                         "revision = nowline_collections.revision + 1 RETURNING {}",
                         collection_columns),
             {name, fmt::to_string(usual.alpha), fmt::to_string(usual.half_life_days), Blob{}})
      .value();
}

}  // namespace

bool CollectionTables::read(std::string_view name, const Step& step) {
  Lease lease(database_, long_patience);
  Connection& connection = lease.connection();
  connection.run(connection.dialect().begin_read);
  const auto found = one_collection(
      connection,
      fmt::format("SELECT {} FROM nowline_collections WHERE name = $1", collection_columns),
      {name});
  if (found) {
    SqlShelf shelf(connection, database_.is_local(), *found);
    step(shelf);
  }
  connection.run("COMMIT");
  return found.has_value();
}

void CollectionTables::write(std::string_view name, const Step& step) {
  Lease lease(database_, long_patience);
  Connection& connection = lease.connection();
  SqlShelf shelf(connection, database_.is_local(), begin_change(connection, name));
  step(shelf);

  const Collection& changed = shelf.collection;
  connection.run(
      "UPDATE nowline_collections SET zone = $1, alpha = $2, half_life_days = $3, dimension = $4, "
      "model = $5, documents = $6, chunks = $7, numbered = $8 WHERE serial = $9",
      {changed.zone, fmt::to_string(changed.alpha), fmt::to_string(changed.half_life_days),
       changed.dimension, Blob{changed.model}, changed.documents, changed.chunks, changed.numbered,
       changed.serial});
  connection.run("COMMIT");
}

std::vector<Collection> CollectionTables::list() {
  std::vector<Collection> all;
  Lease(database_).connection().run(
      fmt::format("SELECT {} FROM nowline_collections ORDER BY name", collection_columns), {},
      [&all](const Row& row) { all.push_back(collection_in(row)); });
  return all;
}

void CollectionTables::drop(std::string_view name) {
  Lease lease(database_, long_patience);
  Connection& connection = lease.connection();
  SqlShelf(connection, database_.is_local(), begin_change(connection, name)).clear();
  connection.run("DELETE FROM nowline_collections WHERE name = $1", {name});
  connection.run("COMMIT");
}

}  // namespace nowline::store
