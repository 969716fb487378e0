nowline_layer(discourse
  SOURCES
    anchor.cpp blocks.cpp clauses.cpp clocks.cpp cues.cpp documents.cpp extent.cpp fact.cpp footing.cpp form.cpp frames.cpp
    history.cpp injected.cpp leaning.cpp links.cpp message.cpp names.cpp need.cpp prose.cpp quantities.cpp quotations.cpp reader.cpp
    requests.cpp shapes.cpp sources.cpp stamps.cpp stance.cpp summary.cpp sums.cpp use.cpp zone_labels.cpp
  USES language
  DATA language/identifiers.names)
