/* One ONNX model. A function that fails leaves the reason in `error`. */
#ifndef ONNX_MODEL_H
#define ONNX_MODEL_H

#include "tensor.h"

/* A model's inputs, or its outputs. */
typedef struct {
	size_t count;
	char **names;
	Layout *layouts;
	/* Held only during a run. */
	OrtValue **values;
} Ports;

/* All zeros is a model with nothing loaded. */
typedef struct {
	OrtEnv *environment;
	OrtSession *session;
	OrtMemoryInfo *memory;
	OrtAllocator *allocator;
	Ports inputs;
	Ports outputs;
	Error error;
} Model;

bool model_load(Model *model, const void *bytes, size_t size);
void model_unload(Model *model);

/* Each of these returns a Dictionary, which is empty on failure. */
Variant model_run(Model *model, const Variant *tensors);
Variant model_metadata(Model *model);
Variant ports_describe(const Ports *ports);

#endif
