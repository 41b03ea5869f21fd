/* The class TowerforgeCore as Godot sees it, and the library's entry point. */
#include "core.h"
#include "registration.h"

static Variant ask(void *core, const Variant *request) {
	const Writer *reply = core_ask(core, packed_elements(request), (size_t)array_size(request));
	Variant words = variant_empty(TYPE(PACKED_INT64_ARRAY));
	if (reply->count && array_resize(&words, (int64_t)reply->count)) {
		memcpy((void *)packed_elements(&words), reply->words, reply->count * sizeof(int64_t));
	}
	return words;
}

static void release(void *core) {
	core_free(core);
}

static const Method METHODS[] = { { "ask", ask, TYPE(PACKED_INT64_ARRAY), "request", TYPE(PACKED_INT64_ARRAY) } };

EXPORTED GDExtensionBool core_library_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
										   GDExtensionInitialization *initialization) {
	static const Class CORE = { "TowerforgeCore", METHODS, 1, sizeof(Core), release };
	return register_when_ready(&CORE, find, library, initialization);
}
