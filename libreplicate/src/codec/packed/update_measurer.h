// Finds how many bits each field takes in an encoded update, by parsing it again. The host calls it as it builds
// packets, and only while the bandwidth profiler is on. So the writer keeps no account, and loses no speed.
#pragma once

#include "codec/packed/update_parser.h"
#include "codec/state/state_writer.h"

namespace replicate::impl {

class UpdateMeasurer {
 public:
  explicit UpdateMeasurer(const std::vector<TypeCodec>& type_codecs, bool names_base = false)
      : parser_(type_codecs, names_base) {}

  // Appends the size of each field in a full update or a delta. `common_masks` are those that it was encoded with.
  void measure(Bytes encoded, const TypeCodec& type_codec, std::span<const std::uint64_t> common_masks,
               std::vector<FieldSize>& fields);

 private:
  UpdateParser parser_;
  std::vector<Word> words_;  // Room for the values, which are read only to get past them.
};

}  // namespace replicate::impl
