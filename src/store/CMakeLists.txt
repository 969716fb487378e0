nowline_layer(store
  SOURCES
    collection_tables.cpp database.cpp journal.cpp ledger_table.cpp lines.cpp outbox.cpp postgresql.cpp schema.cpp
    sqlite.cpp store.cpp token_table.cpp user_data.cpp variable_table.cpp vector_table.cpp workers.cpp
  APART libpq.cpp
  USES call
  PRIVATE SQLite::SQLite3 Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(nowline_store SYSTEM PRIVATE ${PostgreSQL_INCLUDE_DIRS})
