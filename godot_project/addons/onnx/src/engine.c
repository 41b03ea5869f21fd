#include "engine.h"

Engine godot;

bool engine_connect(GDExtensionInterfaceGetProcAddress find) {
	bool complete = true;
#define FIND(type, name)                                                                                               \
	godot.name = (GDExtensionInterface##type)(void (*)(void))find(#name);                                              \
	complete = complete && godot.name;
	ENGINE_FUNCTIONS(FIND)
#undef FIND
	return complete;
}

Text name_new(const char *ascii) {
	Text name;
	godot.string_name_new_with_latin1_chars(&name, ascii, false);
	return name;
}

void name_destroy(Text *name) {
	godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME)(name);
}

Text string_new(const char *utf8) {
	Text string;
	godot.string_new_with_utf8_chars(&string, utf8);
	return string;
}

void string_destroy(Text *string) {
	godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING)(string);
}

static Variant variant_of(GDExtensionVariantType type, void *value) {
	Variant variant;
	godot.get_variant_from_type_constructor(type)(&variant, value);
	return variant;
}

Variant variant_empty(GDExtensionVariantType type) {
	Variant variant;
	GDExtensionCallError error;
	godot.variant_construct(type, &variant, NULL, 0, &error);
	return variant;
}

Variant variant_bool(bool value) {
	GDExtensionBool flag = value;
	return variant_of(GDEXTENSION_VARIANT_TYPE_BOOL, &flag);
}

Variant variant_int(int64_t value) {
	return variant_of(GDEXTENSION_VARIANT_TYPE_INT, &value);
}

Variant variant_string(const char *utf8) {
	Text string = string_new(utf8);
	Variant variant = variant_of(GDEXTENSION_VARIANT_TYPE_STRING, &string);
	string_destroy(&string);
	return variant;
}

void *variant_value(const Variant *variant) {
	return godot.variant_get_ptr_internal_getter(godot.variant_get_type(variant))((Variant *)variant);
}

/* Methods are called by name because, unlike their hashes, names outlast Godot versions. */
Variant variant_method(const Variant *self, const char *method, const Variant *const *arguments, int count) {
	Text name = name_new(method);
	GDExtensionCallError error;
	Variant result;
	godot.variant_call((Variant *)self, &name, (const GDExtensionConstVariantPtr *)arguments, count, &result, &error);
	name_destroy(&name);
	return result;
}

/* Returns the method's result if that is an integer, else 0. */
static int64_t call(const Variant *self, const char *method, const Variant *argument) {
	Variant result = variant_method(self, method, &argument, argument ? 1 : 0);
	bool is_integer = godot.variant_get_type(&result) == GDEXTENSION_VARIANT_TYPE_INT;
	int64_t number = is_integer ? *(int64_t *)variant_value(&result) : 0;
	godot.variant_destroy(&result);
	return number;
}

Variant dictionary_get(const Variant *dictionary, const char *key) {
	Variant name = variant_string(key);
	Variant value;
	GDExtensionBool found;
	godot.variant_get_keyed(dictionary, &name, &value, &found);
	godot.variant_destroy(&name);
	return value;
}

void dictionary_put(Variant *dictionary, const char *key, Variant value) {
	Variant name = variant_string(key);
	GDExtensionBool done;
	godot.variant_set_keyed(dictionary, &name, &value, &done);
	godot.variant_destroy(&name);
	godot.variant_destroy(&value);
}

int64_t array_size(const Variant *array) {
	return call(array, "size", NULL);
}

bool array_resize(Variant *array, int64_t size) {
	Variant wanted = variant_int(size);
	return call(array, "resize", &wanted) == 0;
}

void array_append(Variant *array, Variant value) {
	call(array, "append", &value);
	godot.variant_destroy(&value);
}

const void *packed_elements(const Variant *array) {
	if (array_size(array) == 0) {
		return NULL;
	}
	const void *packed = variant_value(array);
	switch (godot.variant_get_type(array)) {
		case GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY:
			return godot.packed_float32_array_operator_index_const(packed, 0);
		case GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT64_ARRAY:
			return godot.packed_float64_array_operator_index_const(packed, 0);
		case GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY:
			return godot.packed_int32_array_operator_index_const(packed, 0);
		case GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY:
			return godot.packed_int64_array_operator_index_const(packed, 0);
		default:
			return godot.packed_byte_array_operator_index_const(packed, 0);
	}
}
