#include "schema/load_binary.h"

#include "schema/declarations.h"
#include "schema/rules/build.h"

namespace replicate::impl {

LoadedSchema load_schema_binary(Bytes binary) {
  Diagnostics diagnostics;
  LoadedSchema loaded;
  if (const auto declarations = read_declarations(binary, diagnostics))
    loaded.model = build_schema(*declarations, binary, diagnostics);
  loaded.error = diagnostics.error();
  return loaded;
}

}  // namespace replicate::impl
