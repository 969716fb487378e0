nowline_layer(prompt
  SOURCES guard.cpp note.cpp placeholders.cpp templates.cpp
  USES discourse
  DATA
    prompt/placeholders.toml
    templates/data_review.toml templates/product_recommend.toml templates/time_guard.toml)
