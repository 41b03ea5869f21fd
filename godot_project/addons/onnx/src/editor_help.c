#include "editor_help.h"

#include "engine.h"

static Variant singleton(const char *ascii) {
	Text name = name_new(ascii);
	GDExtensionObjectPtr object = godot.global_get_singleton(&name);
	name_destroy(&name);
	Variant variant;
	godot.get_variant_from_type_constructor(GDEXTENSION_VARIANT_TYPE_OBJECT)(&variant, &object);
	return variant;
}

/* Whether the method, which takes no argument, returns this text. */
static bool answers(const Variant *self, const char *method, const char *text) {
	Variant answer = variant_method(self, method, NULL, 0), wanted = variant_string(text);
	bool is_same = godot.variant_hash_compare(&answer, &wanted);
	godot.variant_destroy(&answer);
	godot.variant_destroy(&wanted);
	return is_same;
}

static bool is_of_headless_editor(const Variant *callable) {
	Variant listener = variant_method(callable, "get_object", NULL, 0);
	bool is_editor = answers(&listener, "get_class", "EditorNode");
	godot.variant_destroy(&listener);
	if (!is_editor) {
		return false;
	}
	Variant display = singleton("DisplayServer");
	bool is_headless = answers(&display, "get_name", "headless");
	godot.variant_destroy(&display);
	return is_headless;
}

static void disconnect_for_a_frame(const Variant *source, const Variant *signal, const Variant *callable) {
	Variant connect = variant_string("connect");
	const Variant *arguments[] = { &connect, signal, callable };
	/* Both methods return null. */
	variant_method(source, "disconnect", arguments + 1, 2);
	variant_method(source, "call_deferred", arguments, 3);
	godot.variant_destroy(&connect);
}

void editor_help_skip_reload(void) {
	Variant manager = singleton("GDExtensionManager"), signal = variant_string("extensions_reloaded");
	/* There are none as Godot starts, which is when it loads the extensions that it knows. */
	Variant connections = variant_method(&manager, "get_signal_connection_list", (const Variant *[]){ &signal }, 1);
	while (array_size(&connections) > 0) {
		Variant connection = variant_method(&connections, "pop_back", NULL, 0);
		Variant callable = dictionary_get(&connection, "callable");
		if (is_of_headless_editor(&callable)) {
			disconnect_for_a_frame(&manager, &signal, &callable);
		}
		godot.variant_destroy(&callable);
		godot.variant_destroy(&connection);
	}
	godot.variant_destroy(&connections);
	godot.variant_destroy(&signal);
	godot.variant_destroy(&manager);
}
