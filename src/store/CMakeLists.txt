nowline_layer(store
  SOURCES postgresql.cpp schema.cpp sqlite.cpp store.cpp writer.cpp
  USES conversation audit
  PRIVATE PostgreSQL::PostgreSQL SQLite::SQLite3 Threads::Threads)
