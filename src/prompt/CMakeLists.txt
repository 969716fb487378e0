nowline_layer(prompt
  SOURCES guard.cpp note.cpp wording.cpp
  USES language
  DATA prompt/en.txt prompt/zh.txt)
