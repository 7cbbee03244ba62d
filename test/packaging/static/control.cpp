// A program that does use the parser, JSON and token checking. test_linking.py must find each of them in it, which
// shows that the test looks for the right symbols. The program is only linked, and never run.
#include <replicate/c/host.h>
#include <replicate/c/schema.h>
#include <replicate/c/value.h>

int main() {
  rep_error_free(rep_schema_parse({}, nullptr, nullptr, nullptr));
  rep_error_free(rep_value_parse(nullptr, {}));
  rep_json(nullptr, 0, nullptr, nullptr, 0);
  rep_error_free(rep_host_require_tokens(nullptr, nullptr));
}
