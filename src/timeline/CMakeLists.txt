nowline_layer(timeline
  SOURCES
    arguments.cpp deadlines.cpp hours.cpp icalendar.cpp joins.cpp lines.cpp python.cpp query.cpp records.cpp rule.cpp
    slots.cpp spelling.cpp sql_time.cpp tables.cpp words.cpp
  USES discourse
  PRIVATE ${CSV_LIBRARY} ${ICAL_LIBRARY} ${PG_QUERY_LIBRARY})
