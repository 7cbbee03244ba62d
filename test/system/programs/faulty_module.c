/* Shared objects that the server must refuse, chosen by a definition. */
#include <replicate/c/module.h>

#ifdef UNBOUND
REP_API void rep_from_a_later_library(void);
#endif

#ifdef MISTUNED
static const rep_host_config config = {.size = sizeof(rep_host_config), .tick_rate = 5000};
#endif

#ifdef FOREIGN
REP_MODULE_EXPORT const rep_module* something_else(void) {
#else
REP_MODULE_EXPORT const rep_module* replicate_module(void) {
#endif
  static rep_module table = {.size = sizeof(rep_module), .version = REP_MODULE_VERSION};
#ifdef FUTURE
  table.version = REP_MODULE_VERSION + 1;
#endif
#ifdef MISTUNED
  table.config = &config;
#endif
#ifdef UNBOUND
  rep_from_a_later_library();
#endif
  return &table;
}
