// Go's runtime needs this function of Windows 10, and Wine 8 lacks it. Only the tests use this file.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, (ULONG)size); }
