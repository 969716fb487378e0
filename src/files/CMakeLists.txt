nowline_layer(files
  SOURCES
    folder.cpp front_matter.cpp history.cpp html.cpp ingestion.cpp page.cpp page_dates.cpp program.cpp
    table.cpp text_file.cpp
  USES ops
  PRIVATE simdjson::simdjson yaml-cpp ${CSV_LIBRARY} ${GUMBO_LIBRARY}
  DATA files/dates.toml)
