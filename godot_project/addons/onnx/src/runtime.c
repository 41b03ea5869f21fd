#define _GNU_SOURCE /* dladdr, setenv */
#include "runtime.h"

#include <stdarg.h>
#include <stdio.h>

#ifdef _WIN32
#include <wchar.h>
#include <windows.h>
#else
#include <dlfcn.h>
#include <pthread.h>
#endif

/* Asking for an old table, not the header's own, lets any runtime from 1.16 on serve any build. */
#define API_VERSION 16
#define PATH_LENGTH 4096

typedef const OrtApiBase *(ORT_API_CALL *GetApiBase)(void);

const OrtApi *ort;
static Error start_error;

static void take_api(GetApiBase get_base) {
	if (!get_base) {
		fail(&start_error, "the ONNX Runtime library beside the extension is some other library");
	} else if (!(ort = get_base()->GetApi(API_VERSION))) {
		fail(&start_error, "ONNX Runtime %s is older than 1.%d", get_base()->GetVersionString(), API_VERSION);
	}
}

#ifdef _WIN32

static BOOL CALLBACK open_runtime(PINIT_ONCE once, PVOID parameter, PVOID *context) {
	(void)once, (void)parameter, (void)context;
	/* By full path, because Windows has an older onnxruntime.dll of its own. */
	const wchar_t name[] = L"onnxruntime.dll";
	wchar_t path[PATH_LENGTH + sizeof name] = { 0 };
	HMODULE self = NULL;
	DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
	GetModuleHandleExW(flags, (LPCWSTR)(void *)&start_error, &self);
	GetModuleFileNameW(self, path, PATH_LENGTH);
	wchar_t *slash = wcsrchr(path, L'\\');
	memcpy(slash ? slash + 1 : path, name, sizeof name);
	HMODULE library = LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
	if (library) {
		take_api((GetApiBase)(void (*)(void))GetProcAddress(library, "OrtGetApiBase"));
	} else {
		fail(&start_error, "ONNX Runtime does not load (Windows error %lu)", GetLastError());
	}
	return TRUE;
}

static void open_once(void) {
	static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
	InitOnceExecuteOnce(&once, open_runtime, NULL, NULL);
}

void runtime_keep_private(void) {
	if (!getenv("ORT_DISABLE_TELEMETRY")) {
		_putenv_s("ORT_DISABLE_TELEMETRY", "1");
	}
}

#else

#ifdef __APPLE__
#define RUNTIME_NAME "libonnxruntime.dylib"
#else
#define RUNTIME_NAME "libonnxruntime.so"
#endif

static void open_runtime(void) {
	Dl_info self;
	const char *own_path = dladdr(&start_error, &self) ? self.dli_fname : "";
	const char *slash = strrchr(own_path, '/');
	char path[PATH_LENGTH];
	snprintf(path, sizeof path, "%.*s" RUNTIME_NAME, slash ? (int)(slash - own_path + 1) : 0, own_path);
	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	if (library) {
		take_api((GetApiBase)dlsym(library, "OrtGetApiBase"));
	} else {
		fail(&start_error, "ONNX Runtime does not load (%s)", dlerror());
	}
}

static void open_once(void) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, open_runtime);
}

void runtime_keep_private(void) {
	setenv("ORT_DISABLE_TELEMETRY", "1", 0);
}

#endif

bool runtime_start(Error *error) {
	open_once();
	return ort || fail(error, "%s", start_error.text);
}

bool fail(Error *error, const char *format, ...) {
	va_list values;
	va_start(values, format);
	vsnprintf(error->text, sizeof error->text, format, values);
	va_end(values);
	/* A message may quote a damaged model or be cut short, and Godot prints an error for bad UTF-8. */
	for (char *at = error->text; *at; at++) {
		*at = (unsigned char)*at > 126 ? '?' : *at < ' ' ? ' ' : *at;
	}
	return false;
}

bool succeeded(OrtStatus *status, Error *error) {
	if (status) {
		fail(error, "%s", ort->GetErrorMessage(status));
		ort->ReleaseStatus(status);
		return false;
	}
	return true;
}
