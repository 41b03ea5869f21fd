#include "tensor.h"

#define ELEMENT(onnx, name, size, packed, packed_name)                                                                 \
	{ ONNX_TENSOR_ELEMENT_DATA_TYPE_##onnx, name, size, GDEXTENSION_VARIANT_TYPE_PACKED_##packed##_ARRAY, packed_name }

static const Element ELEMENTS[] = {
	ELEMENT(FLOAT, "float32", 4, FLOAT32, "PackedFloat32Array"),
	ELEMENT(DOUBLE, "float64", 8, FLOAT64, "PackedFloat64Array"),
	ELEMENT(INT32, "int32", 4, INT32, "PackedInt32Array"),
	ELEMENT(INT64, "int64", 8, INT64, "PackedInt64Array"),
	ELEMENT(UINT8, "uint8", 1, BYTE, "PackedByteArray"),
	ELEMENT(BOOL, "bool", 1, BYTE, "PackedByteArray"),
};

bool layout_read(Layout *layout, const OrtTensorTypeAndShapeInfo *info, const char *name, Error *error) {
	ONNXTensorElementDataType type = ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
	if (info && !succeeded(ort->GetTensorElementType(info, &type), error)) {
		return false;
	}
	layout->element = NULL;
	for (size_t i = 0; i < sizeof ELEMENTS / sizeof *ELEMENTS; i++) {
		if (ELEMENTS[i].onnx == type) {
			layout->element = &ELEMENTS[i];
		}
	}
	if (!layout->element) {
		return fail(error, "'%s' is not a tensor of float32, float64, int32, int64, uint8 or bool", name);
	}
	if (!succeeded(ort->GetDimensionsCount(info, &layout->rank), error)) {
		return false;
	}
	if (layout->rank > MAX_RANK) {
		return fail(error, "'%s' has more than %d dimensions", name, MAX_RANK);
	}
	return succeeded(ort->GetDimensions(info, layout->shape, layout->rank), error);
}

static Variant shape_array(const Layout *layout) {
	Variant shape = variant_empty(GDEXTENSION_VARIANT_TYPE_ARRAY);
	for (size_t i = 0; i < layout->rank; i++) {
		array_append(&shape, variant_int(layout->shape[i]));
	}
	return shape;
}

Variant layout_describe(const Layout *layout) {
	Variant description = variant_empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
	dictionary_put(&description, "type", variant_string(layout->element->name));
	dictionary_put(&description, "shape", shape_array(layout));
	return description;
}

/* The product of the lengths that are not open. A double cannot overflow, and is exact up to
 * more elements than fit in memory. */
static double fixed_count(const Layout *layout) {
	double count = 1;
	for (size_t i = 0; i < layout->rank; i++) {
		count *= layout->shape[i] < 0 ? 1 : (double)layout->shape[i];
	}
	return count;
}

/* -1 unless it is a length. Floats are taken because JSON gives no integers. */
static int64_t length_at(const Variant *shape, size_t index) {
	Variant item;
	GDExtensionBool valid, beyond;
	godot.variant_get_indexed(shape, (GDExtensionInt)index, &item, &valid, &beyond);
	double length = -1;
	if (godot.variant_get_type(&item) == GDEXTENSION_VARIANT_TYPE_INT) {
		length = (double)*(int64_t *)variant_value(&item);
	} else if (godot.variant_get_type(&item) == GDEXTENSION_VARIANT_TYPE_FLOAT) {
		length = *(double *)variant_value(&item);
	}
	godot.variant_destroy(&item);
	return length >= 0 && length <= INT32_MAX && length == (double)(int64_t)length ? (int64_t)length : -1;
}

static bool take_shape(Layout *layout, const Variant *shape, const char *name, Error *error) {
	GDExtensionVariantType type = godot.variant_get_type(shape);
	bool valid = type == GDEXTENSION_VARIANT_TYPE_ARRAY || type == GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY ||
				 type == GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY;
	valid = valid && array_size(shape) <= MAX_RANK;
	layout->rank = valid ? (size_t)array_size(shape) : 0;
	for (size_t i = 0; valid && i < layout->rank; i++) {
		layout->shape[i] = length_at(shape, i);
		valid = layout->shape[i] >= 0;
	}
	return valid || fail(error, "the shape of '%s' must be an array of up to %d lengths", name, MAX_RANK);
}

static bool infer_shape(Layout *layout, int64_t count, const char *name, Error *error) {
	double fixed = fixed_count(layout);
	bool filled = false;
	for (size_t i = 0; i < layout->rank; i++) {
		if (layout->shape[i] < 0) {
			if (filled) {
				return fail(error, "'%s' has several open dimensions, so give it as {shape, data}", name);
			}
			layout->shape[i] = fixed > 0 ? (int64_t)((double)count / fixed) : 0;
			filled = true;
		}
	}
	return true;
}

static OrtValue *borrow(const Variant *data, const Variant *shape, Layout layout, const char *name,
						const OrtMemoryInfo *memory, Error *error) {
	const Element *element = layout.element;
	if (godot.variant_get_type(data) != element->packed) {
		fail(error, "'%s' is %s, so its data must be a %s", name, element->name, element->packed_name);
		return NULL;
	}
	int64_t count = array_size(data);
	if (!(shape ? take_shape(&layout, shape, name, error) : infer_shape(&layout, count, name, error))) {
		return NULL;
	}
	if (fixed_count(&layout) != (double)count) {
		fail(error, "'%s' has %lld values, which do not fill its shape", name, (long long)count);
		return NULL;
	}
	static const int64_t nothing;
	const void *elements = count ? packed_elements(data) : &nothing;
	for (int64_t i = 0; element->onnx == ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL && i < count; i++) {
		if (((const uint8_t *)elements)[i] > 1) {
			fail(error, "'%s' is bool, so its bytes must be 0 or 1", name);
			return NULL;
		}
	}
	OrtValue *value = NULL;
	OrtStatus *status = ort->CreateTensorWithDataAsOrtValue(memory, (void *)elements, (size_t)count * element->size,
															layout.shape, layout.rank, element->onnx, &value);
	return succeeded(status, error) ? value : NULL;
}

OrtValue *tensor_borrow(const Variant *given, const Layout *expected, const char *name, const OrtMemoryInfo *memory,
						Error *error) {
	if (godot.variant_get_type(given) != GDEXTENSION_VARIANT_TYPE_DICTIONARY) {
		return borrow(given, NULL, *expected, name, memory, error);
	}
	Variant data = dictionary_get(given, "data");
	Variant shape = dictionary_get(given, "shape");
	OrtValue *value = borrow(&data, &shape, *expected, name, memory, error);
	godot.variant_destroy(&data);
	godot.variant_destroy(&shape);
	return value;
}

bool tensor_put(Variant *tensors, const char *name, OrtValue *value, Error *error) {
	OrtTensorTypeAndShapeInfo *info = NULL;
	Layout layout;
	void *elements = NULL;
	bool readable = succeeded(ort->GetTensorTypeAndShape(value, &info), error) &&
					layout_read(&layout, info, name, error) &&
					succeeded(ort->GetTensorMutableData(value, &elements), error);
	ort->ReleaseTensorTypeAndShapeInfo(info);
	if (!readable) {
		return false;
	}
	int64_t count = (int64_t)fixed_count(&layout);
	Variant data = variant_empty(layout.element->packed);
	if (!array_resize(&data, count)) {
		godot.variant_destroy(&data);
		return fail(error, "there is no memory for '%s'", name);
	}
	if (count > 0) {
		/* Nothing shares the new array yet, so it may be written in place. */
		memcpy((void *)packed_elements(&data), elements, (size_t)count * layout.element->size);
	}
	Variant tensor = variant_empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
	dictionary_put(&tensor, "shape", shape_array(&layout));
	dictionary_put(&tensor, "data", data);
	dictionary_put(tensors, name, tensor);
	return true;
}
