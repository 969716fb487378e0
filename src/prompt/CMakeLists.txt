nowline_layer(prompt
  SOURCES guard.cpp note.cpp templates.cpp
  USES discourse
  DATA templates/data_review.toml templates/product_recommend.toml templates/time_guard.toml)
