#pragma once

#include "retrieval/shelf.hpp"
#include "store/database.hpp"

namespace nowline::store {

class CollectionTables final : public retrieval::Library {
 public:
  explicit CollectionTables(Database& database) : database_(database) {}

  bool read(std::string_view name, const Step& step) override;
  void write(std::string_view name, const Step& step) override;
  std::vector<retrieval::Collection> list() override;
  void drop(std::string_view name) override;

 private:
  Database& database_;
};

}  // namespace nowline::store
