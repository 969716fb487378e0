nowline_layer(call
  SOURCES call.cpp conclusion.cpp outgoing.cpp reply.cpp request.cpp review.cpp
  USES audit settings)
