/* ONNX Runtime, opened at first use from the folder that this library is in. */
#ifndef ONNX_RUNTIME_H
#define ONNX_RUNTIME_H

#include <stdbool.h>

#include "onnxruntime_c_api.h"

typedef struct {
	char text[1024];
} Error;

/* NULL until `runtime_start` has succeeded. */
extern const OrtApi *ort;

/* Turns ONNX Runtime's telemetry off, unless the environment says otherwise. Main thread only. */
void runtime_keep_private(void);

/* Any thread may call this. Only the first call does any work. */
bool runtime_start(Error *error);

/* Writes the message as `printf` would, and returns false. */
bool fail(Error *error, const char *format, ...);

/* Whether an ONNX Runtime call succeeded. Takes over its status. */
bool succeeded(OrtStatus *status, Error *error);

#endif
