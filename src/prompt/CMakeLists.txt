nowline_layer(prompt
  SOURCES guard.cpp note.cpp templates.cpp wording.cpp
  USES language
  PRIVATE tomlplusplus::tomlplusplus
  DATA
    prompt/en.txt prompt/zh.txt templates/data_review.toml templates/product_recommend.toml
    templates/time_guard.toml)
