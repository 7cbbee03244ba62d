replicate_add_schema(prediction_net SCHEMA prediction.fbs)

replicate_add_test(prediction_test
  SOURCES congestion_test.cpp interpolation_test.cpp match.cpp pace_test.cpp prediction_test.cpp shooting_test.cpp
  LINK prediction_net replicate::replicate fmt::fmt
  LONG "Congestion.*:TenMinutes.*")
replicate_compile_together(prediction_test congestion|interpolation|match|pace|prediction)

replicate_add_schema(replicas_net SCHEMA replicas.fbs)
replicate_add_test(replicas_test SOURCES replicas_test.cpp LINK replicas_net replicate::replicate)
