// What a host keeps for each older schema that it accepts. A connection whose Join named one points to it, and is
// spoken to in that schema alone: its messages and inputs are converted, and its objects come from the projection.
#pragma once

#include <memory>
#include <vector>

#include "codec/convert/converter.h"
#include "codec/message/message_encoder.h"
#include "schema/accepted.h"

namespace replicate::impl {

class Projection;
class Store;

struct OlderSchema {
  OlderSchema(const AcceptedSchema& schema, std::size_t its_number)
      : accepted(&schema),
        number(its_number),
        outward(schema.match, Direction::Outward),
        inward(schema.match, Direction::Inward),
        encoder(*schema.handle.model) {}

  const Schema& model() const { return *accepted->handle.model; }
  // Whether its clients know nothing of this type of the host's.
  bool lacks(const Type& type) const { return outward.find(type) == nullptr; }

  const AcceptedSchema* accepted;
  std::size_t number;  // It counts from 1, since 0 stands for the host's own schema.
  Converter outward;
  Converter inward;
  MessageEncoder encoder;
  std::uint32_t connections = 0;  // Those that have not been erased.
  // It is made at the end of the first step that has a client of this schema, and dropped a while after the last one.
  std::shared_ptr<Projection> projection;
  const Store* store = nullptr;  // The projection's, or null.
  std::uint32_t unused_ticks = 0;
};

using OlderSchemas = std::vector<std::unique_ptr<OlderSchema>>;

inline OlderSchemas make_older_schemas(const rep_schema& schema) {
  OlderSchemas all;
  for (const auto& accepted : schema.accepted) all.push_back(std::make_unique<OlderSchema>(*accepted, all.size() + 1));
  return all;
}

// The reason for a refusal, as a client that knows the message as `type` is told it. One that it does not know is 0.
inline std::int64_t known_refusal(const Type& type, std::int64_t refusal) {
  return type.refusal != nullptr ? known_value(*type.refusal, refusal, 0) : 0;
}

}  // namespace replicate::impl
