nowline_layer(discourse
  SOURCES
    anchor.cpp clocks.cpp cues.cpp fact.cpp footing.cpp form.cpp frames.cpp history.cpp message.cpp
    need.cpp prose.cpp quoted.cpp reader.cpp stamps.cpp sums.cpp use.cpp
  USES language)
