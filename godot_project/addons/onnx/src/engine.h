/* Godot's C interface, and Variants as C values. Whoever is handed a Variant destroys it. */
#ifndef ONNX_ENGINE_H
#define ONNX_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

#include "gdextension_interface.h"

/* Room for a Variant of a double-precision engine. All zeros is null. */
typedef struct {
	uint64_t opaque[5];
} Variant;

/* A String or a StringName. */
typedef struct {
	void *opaque;
} Text;

/* Everything here is in Godot 4.4. */
#define ENGINE_FUNCTIONS(X)                                                                                            \
	X(ClassdbConstructObject2, classdb_construct_object2)                                                              \
	X(ClassdbGetMethodBind, classdb_get_method_bind)                                                                   \
	X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                                    \
	X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                                             \
	X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                                                \
	X(GetVariantToTypeConstructor, get_variant_to_type_constructor)                                                    \
	X(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                                                   \
	X(GlobalGetSingleton, global_get_singleton)                                                                        \
	X(ObjectMethodBindPtrcall, object_method_bind_ptrcall)                                                             \
	X(ObjectSetInstance, object_set_instance)                                                                          \
	X(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const)                                       \
	X(PackedFloat32ArrayOperatorIndexConst, packed_float32_array_operator_index_const)                                 \
	X(PackedFloat64ArrayOperatorIndexConst, packed_float64_array_operator_index_const)                                 \
	X(PackedInt32ArrayOperatorIndexConst, packed_int32_array_operator_index_const)                                     \
	X(PackedInt64ArrayOperatorIndexConst, packed_int64_array_operator_index_const)                                     \
	X(StringNameNewWithLatin1Chars, string_name_new_with_latin1_chars)                                                 \
	X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                                                              \
	X(VariantCall, variant_call)                                                                                       \
	X(VariantConstruct, variant_construct)                                                                             \
	X(VariantDestroy, variant_destroy)                                                                                 \
	X(VariantGetIndexed, variant_get_indexed)                                                                          \
	X(VariantGetKeyed, variant_get_keyed)                                                                              \
	X(VariantGetPtrDestructor, variant_get_ptr_destructor)                                                             \
	X(VariantGetType, variant_get_type)                                                                                \
	X(VariantHashCompare, variant_hash_compare)                                                                        \
	X(VariantNewCopy, variant_new_copy)                                                                                \
	X(VariantSetKeyed, variant_set_keyed)

typedef struct {
#define MEMBER(type, name) GDExtensionInterface##type name;
	ENGINE_FUNCTIONS(MEMBER)
#undef MEMBER
} Engine;

extern Engine godot;

/* False if this Godot lacks one of the functions. */
bool engine_connect(GDExtensionInterfaceGetProcAddress find);

Text name_new(const char *ascii);
void name_destroy(Text *name);
Text string_new(const char *utf8);
void string_destroy(Text *string);

Variant variant_empty(GDExtensionVariantType type);
Variant variant_bool(bool value);
Variant variant_int(int64_t value);
Variant variant_string(const char *utf8);
/* The Variant's own value, as its type's C representation. */
void *variant_value(const Variant *variant);
/* Null if `self` has no such method. */
Variant variant_method(const Variant *self, const char *method, const Variant *const *arguments, int count);

/* Null if there is no such key. */
Variant dictionary_get(const Variant *dictionary, const char *key);
/* Takes over `value`. */
void dictionary_put(Variant *dictionary, const char *key, Variant value);

/* These take an Array or any packed array. */
int64_t array_size(const Variant *array);
bool array_resize(Variant *array, int64_t size);
/* Takes over `value`. */
void array_append(Variant *array, Variant value);

/* The elements of a packed array of numbers, or NULL if it is empty. */
const void *packed_elements(const Variant *array);

#endif
