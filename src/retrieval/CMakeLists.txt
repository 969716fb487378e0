nowline_layer(retrieval
  SOURCES
    block.cpp collections.cpp conditions.cpp document.cpp embeddings.cpp given_candidates.cpp
    heading.cpp ingest.cpp metadata_filter.cpp own_dates.cpp question.cpp ranking.cpp route.cpp router_model.cpp search.cpp
    series.cpp terms.cpp validity.cpp versions.cpp
  APART codes.cpp
  USES check http
  PRIVATE hwy::hwy
  DATA retrieval/router.txt)
