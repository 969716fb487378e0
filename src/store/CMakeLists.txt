nowline_layer(store
  SOURCES
    database.cpp postgresql.cpp recent_entries.cpp schema.cpp sqlite.cpp store.cpp
    variable_table.cpp writer.cpp
  USES conversation audit memory
  PRIVATE SQLite::SQLite3 Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(nowline_store SYSTEM PRIVATE ${PostgreSQL_INCLUDE_DIRS})
