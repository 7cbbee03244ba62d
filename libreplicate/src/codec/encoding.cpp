#include "codec/encoding.h"

#include "codec/packed/packed.h"
#include "codec/tables/tables.h"

namespace replicate::impl {

std::unique_ptr<StateWriter> make_state_writer(rep_encoding encoding, const std::vector<TypeCodec>& type_codecs) {
  if (encoding == REP_ENCODING_TABLES) return make_tables_writer();
  return make_packed_writer(type_codecs, encoding != REP_ENCODING_IN_PLACE);
}

std::unique_ptr<StateReader> make_state_reader(rep_encoding encoding, const std::vector<TypeCodec>& type_codecs,
                                               ObjectStatePool& pool) {
  if (encoding == REP_ENCODING_TABLES) return make_tables_reader(type_codecs, pool);
  return make_packed_reader(type_codecs, encoding != REP_ENCODING_IN_PLACE ? &pool : nullptr);
}

std::unique_ptr<AckCodec> make_ack_codec(rep_encoding encoding, const Schema& schema) {
  return encoding == REP_ENCODING_TABLES ? make_tables_ack_codec(schema) : make_packed_ack_codec(schema);
}

}  // namespace replicate::impl
