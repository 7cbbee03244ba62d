/* A DLL that a module needs. It has the one function that faulty_module.c calls when UNBOUND is defined. */
__declspec(dllexport) void rep_from_a_later_library(void) {}
