/* A host in plain C that listens on each transport of replicate::web, so that a static link needs every library. */
#include <stdio.h>
#include <string.h>

#include <replicate/c/host.h>
#include <replicate/c/web.h>

int main(void) {
  const char* path = "minimal.fbs";
  rep_schema* schema = NULL;
  if (rep_schema_load(&path, 1, NULL, &schema) != NULL) return 1;
  rep_host* host = rep_host_create(schema, &(rep_host_config){.size = sizeof(rep_host_config)});
  rep_web_context* context = rep_web_context_create(NULL);

  const char* urls[] = {"webtransport://127.0.0.1:0", "wss://127.0.0.1:0"};
  for (int i = 0; i < 2; ++i) {
    rep_endpoint* endpoint = rep_web((rep_text){urls[i], strlen(urls[i])}, NULL, context);
    rep_error* error = rep_host_listen(host, endpoint);
    puts(error != NULL ? rep_error_message(error) : rep_host_address(host));
    rep_error_free(error);
    rep_endpoint_free(endpoint);
  }
  rep_certificate_hash hash;
  if (rep_web_certificate_hashes(context, &hash, 1) != 0) puts(hash.text);

  rep_web_context_free(context);
  rep_host_destroy(host);
  rep_schema_free(schema);
  return 0;
}
