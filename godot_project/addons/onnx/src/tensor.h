/* Tensors between Godot's packed arrays and ONNX Runtime's values. */
#ifndef ONNX_TENSOR_H
#define ONNX_TENSOR_H

#include "engine.h"
#include "runtime.h"

#define MAX_RANK 16

typedef struct {
	ONNXTensorElementDataType onnx;
	const char *name;
	size_t size;
	GDExtensionVariantType packed;
	const char *packed_name;
} Element;

/* A tensor's type and shape. In a model's own description a length of -1 is left open. */
typedef struct {
	const Element *element;
	size_t rank;
	int64_t shape[MAX_RANK];
} Layout;

bool layout_read(Layout *layout, const OrtTensorTypeAndShapeInfo *info, const char *name, Error *error);

/* {type, shape} */
Variant layout_describe(const Layout *layout);

/* The value borrows the memory of `given`: a packed array, or {shape, data}. NULL on failure. */
OrtValue *tensor_borrow(const Variant *given, const Layout *expected, const char *name, const OrtMemoryInfo *memory,
						Error *error);

/* Puts a copy of `value` into `tensors` as {shape, data}. */
bool tensor_put(Variant *tensors, const char *name, OrtValue *value, Error *error);

#endif
