replicate_add_schema(scenario_net SCHEMA scenario.fbs add_on.fbs)

replicate_add_test(scenario_test
  SOURCES allocations.cpp peer.cpp rules.cpp scenario.cpp
          bad_packets_test.cpp budget_test.cpp connections_test.cpp fields_test.cpp lifetime_test.cpp limits_test.cpp
          messages_test.cpp references_test.cpp repair_test.cpp resume_test.cpp tokens_test.cpp visibility_test.cpp
          whole_test.cpp workers_test.cpp closing_test.cpp configs_test.cpp costs_test.cpp dispatch_test.cpp
          explanations_test.cpp floods_test.cpp backlog_test.cpp
  LINK scenario_net replicate::replicate
  LONG "*.APacketCutAtAnyLength*:*.ChangedBytesHarmNobodyElse*")
# Each file would otherwise spend most of its time on the same headers and templates.
set_target_properties(scenario_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
