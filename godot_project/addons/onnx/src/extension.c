/* The class OnnxModel as Godot sees it, and the library's entry point. */
#include "model.h"
#include "registration.h"

static Variant start_runtime(void *instance, const Variant *unused) {
	Model *model = instance;
	(void)unused;
	model->error.text[0] = '\0';
	return variant_bool(runtime_start(&model->error));
}

static Variant load(void *instance, const Variant *bytes) {
	Model *model = instance;
	model->error.text[0] = '\0';
	return variant_bool(model_load(model, packed_elements(bytes), (size_t)array_size(bytes)));
}

static Variant run(void *instance, const Variant *inputs) {
	Model *model = instance;
	model->error.text[0] = '\0';
	return model_run(model, inputs);
}

static Variant get_error(void *instance, const Variant *unused) {
	Model *model = instance;
	(void)unused;
	return variant_string(model->error.text);
}

static Variant get_inputs(void *instance, const Variant *unused) {
	Model *model = instance;
	(void)unused;
	return ports_describe(&model->inputs);
}

static Variant get_outputs(void *instance, const Variant *unused) {
	Model *model = instance;
	(void)unused;
	return ports_describe(&model->outputs);
}

static Variant get_metadata(void *instance, const Variant *unused) {
	Model *model = instance;
	(void)unused;
	return model_metadata(model);
}

static const Method METHODS[] = {
	{ "start_runtime", start_runtime, TYPE(BOOL), NULL, TYPE(NIL) },
	{ "load", load, TYPE(BOOL), "bytes", TYPE(PACKED_BYTE_ARRAY) },
	{ "run", run, TYPE(DICTIONARY), "inputs", TYPE(DICTIONARY) },
	{ "get_error", get_error, TYPE(STRING), NULL, TYPE(NIL) },
	{ "get_inputs", get_inputs, TYPE(DICTIONARY), NULL, TYPE(NIL) },
	{ "get_outputs", get_outputs, TYPE(DICTIONARY), NULL, TYPE(NIL) },
	{ "get_metadata", get_metadata, TYPE(DICTIONARY), NULL, TYPE(NIL) },
};

static void release(void *model) {
	model_unload(model);
}

EXPORTED GDExtensionBool onnx_library_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
										   GDExtensionInitialization *initialization) {
	static const Class MODEL = { "OnnxModel", METHODS, sizeof METHODS / sizeof *METHODS, sizeof(Model), release };
	if (!register_when_ready(&MODEL, find, library, initialization)) {
		return false;
	}
	runtime_keep_private();
	return true;
}
