/* Stands in for four functions of the C library, which would add 19 kB to a page's download. The linker's --wrap sends
 * the module's calls here. Each does only what the client asks of it. */
#include <stdlib.h>

#include <emscripten/em_js.h>
#include <emscripten/em_math.h>

EM_JS_DEPS(replicate_libc, "$UTF8ToString")
EM_JS(double, replicate_number, (const char* text), { return Number(UTF8ToString(text)); })

/* The library gives it only digits and an exponent, as in "125e-2", and does not ask where they end. */
double __wrap_strtod(const char* text, char** end) {
  if (end != NULL) abort();
  return replicate_number(text);
}

/* fmt calls it only for hexadecimal floats, which the library never formats. */
int __wrap_snprintf(char* text, size_t size, const char* format, ...) {
  (void)text, (void)size, (void)format;
  abort();
}

/* These ease corrections on the screen, and round a number in a message. Neither result reaches the wire. */
double __wrap_exp(double x) { return emscripten_math_exp(x); }
double __wrap_pow(double x, double y) { return emscripten_math_pow(x, y); }
