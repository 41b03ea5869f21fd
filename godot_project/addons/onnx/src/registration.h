/* Offering one reference-counted class to Godot. The ONNX extension and the core are each built with this. */
#ifndef ONNX_REGISTRATION_H
#define ONNX_REGISTRATION_H

#include <stddef.h>

#include "engine.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

typedef struct {
	const char *name;
	Variant (*call)(void *instance, const Variant *argument);
	GDExtensionVariantType result;
	/* NULL if the method takes none. */
	const char *argument_name;
	GDExtensionVariantType argument;
} Method;

typedef struct {
	const char *name;
	const Method *methods;
	size_t method_count;
	/* An instance starts as this many zero bytes. */
	size_t size;
	void (*release)(void *instance);
} Class;

/* For a library's entry point. False if this Godot lacks what it takes. */
bool register_when_ready(const Class *offered, GDExtensionInterfaceGetProcAddress find,
						 GDExtensionClassLibraryPtr library, GDExtensionInitialization *initialization);

#endif
