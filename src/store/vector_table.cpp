#include "store/vector_table.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "nowline/error.hpp"

namespace nowline::store {
namespace {

using retrieval::Number;
using retrieval::Vector;

std::string literal_of(const Vector& vector) {
  return fmt::format("[{}]", fmt::join(vector, ","));
}

}  // namespace

void VectorTable::create() {
  if (std::exchange(created_, true)) {
    return;
  }
  if (pgvector_) {
    bool exists = false;
    connection_.run("SELECT 1 WHERE to_regclass('nowline_vectors') IS NOT NULL", {},
                    [&exists](const Row& /*row*/) { exists = true; });
    if (exists) {
      return;
    }
    try {
      connection_.run(connection_.dialect().lock_schema);
      connection_.run("CREATE EXTENSION IF NOT EXISTS vector");
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("Vectors in PostgreSQL need pgvector. Install it, and "
                                            "run CREATE EXTENSION vector. {}",
                                            error.what()));
    }
  }
  connection_.run(
      fmt::format("CREATE TABLE IF NOT EXISTS nowline_vectors (collection BIGINT NOT NULL, number "
                  "BIGINT NOT NULL, vector {} NOT NULL, PRIMARY KEY (collection, number))",
                  pgvector_ ? "vector" : "BLOB"));
}

// pgvector sends four bytes of header, and then big-endian floats.
Vector VectorTable::decode(std::string_view bytes) const {
  bytes.remove_prefix(pgvector_ ? 4 : 0);
  Vector vector(bytes.size() / sizeof(float));
  char* raw = reinterpret_cast<char*>(vector.data());
  bytes.copy(raw, vector.size() * sizeof(float));
  for (std::size_t offset = 0; pgvector_ && offset < bytes.size(); offset += sizeof(float)) {
    std::reverse(raw + offset, raw + offset + sizeof(float));
  }
  return vector;
}

void VectorTable::put(Number number, const Vector& vector) {
  create();
  if (pgvector_) {
    connection_.run("INSERT INTO nowline_vectors VALUES ($1, $2, CAST($3 AS vector))",
                    {collection_, std::int64_t{number}, literal_of(vector)});
  } else {
    connection_.run(
        "INSERT INTO nowline_vectors VALUES ($1, $2, $3)",
        {collection_, std::int64_t{number},
         Blob{{reinterpret_cast<const char*>(vector.data()), vector.size() * sizeof(float)}}});
  }
}

std::vector<Vector> VectorTable::get(std::span<const Number> numbers) {
  std::unordered_map<std::int64_t, Vector> read;
  connection_.run(
      fmt::format("SELECT number, vector FROM nowline_vectors WHERE collection = $1 AND number {}",
                  connection_.dialect().in_list),
      {collection_, fmt::format("[{}]", fmt::join(numbers, ","))},
      [&](const Row& row) { read[row.integer(0)] = decode(row.bytes(1)); });
  std::vector<Vector> vectors;
  std::ranges::transform(numbers, std::back_inserter(vectors),
                         [&read](Number number) { return std::move(read.at(number)); });
  return vectors;
}

void VectorTable::erase(Number number) {
  connection_.run("DELETE FROM nowline_vectors WHERE collection = $1 AND number = $2",
                  {collection_, std::int64_t{number}});
}

void VectorTable::clear() {
  connection_.run("DELETE FROM nowline_vectors WHERE collection = $1", {collection_});
}

std::vector<std::pair<Number, float>> VectorTable::nearest(const Vector& query, int count) {
  constexpr double billion = 1e9;
  std::vector<std::pair<Number, float>> found;
  connection_.run(
      "SELECT number, CAST(-1e9 * (vector <#> CAST($1 AS vector)) AS BIGINT) FROM nowline_vectors "
      "WHERE collection = $2 ORDER BY 2 DESC LIMIT $3",
      {literal_of(query), collection_, std::int64_t{count}}, [&found](const Row& row) {
        found.emplace_back(row.integer(0), static_cast<double>(row.integer(1)) / billion);
      });
  return found;
}

}  // namespace nowline::store
