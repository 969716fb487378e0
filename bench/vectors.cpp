// Fills a collection with the rows of a file, for retrieval.py. As JSON they would be 8 GB of text.
// Usage: bench_vectors DATA_DIR FILE DIMENSION. A row is a time in days since 1970, then a unit
// vector.
#include <fstream>
#include <iostream>
#include <utility>

#include "retrieval/collections.hpp"
#include "store/collection_tables.hpp"

int main(int argc, char** argv) try {
  using namespace nowline;
  const std::vector<std::string> arguments(argv, argv + argc);
  store::Database database("", arguments.at(1));
  store::CollectionTables tables(database);
  retrieval::Collections collections(tables);

  std::ifstream file(arguments.at(2), std::ios::binary);
  std::vector<float> row(1 + std::stoul(arguments.at(3)));
  std::vector<std::vector<retrieval::Passage>> documents;
  for (int number = 0; file.read(reinterpret_cast<char*>(row.data()),
                                 static_cast<std::streamsize>(row.size() * sizeof(float)));
       ++number) {
    const Instant created_at = std::chrono::sys_days(std::chrono::days(static_cast<int>(row[0])));
    documents.push_back({{.id = std::to_string(number),
                          .dates = {created_at},
                          .vector = {row.begin() + 1, row.end()}}});
    if (documents.size() == retrieval::Posting::group_size || file.peek() == EOF) {
      collections.ingest("vectors", std::exchange(documents, {}), {"UTC"});
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
