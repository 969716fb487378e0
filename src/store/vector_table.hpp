#pragma once

#include <span>

#include "retrieval/shelf.hpp"
#include "store/connection.hpp"

namespace nowline::store {

/// One collection's vectors: raw floats in SQLite, and pgvector's type in PostgreSQL. The table is
/// made on first use, so that a database needs the extension only if it is to hold vectors.
class VectorTable {
 public:
  VectorTable(Connection& connection, bool pgvector, std::int64_t collection)
      : connection_(connection), pgvector_(pgvector), collection_(collection) {}

  void put(retrieval::Number number, const retrieval::Vector& vector);
  std::vector<retrieval::Vector> get(std::span<const retrieval::Number> numbers);
  void erase(retrieval::Number number);
  void clear();
  std::vector<std::pair<retrieval::Number, float>> nearest(const retrieval::Vector& query,
                                                           int count);

 private:
  void create();
  retrieval::Vector decode(std::string_view bytes) const;

  Connection& connection_;
  bool pgvector_;
  std::int64_t collection_;
  bool created_ = false;
};

}  // namespace nowline::store
