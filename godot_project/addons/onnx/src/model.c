#include "model.h"

static void release(Model *model, void *allocated) {
	if (allocated) {
		model->allocator->Free(model->allocator, allocated);
	}
}

static bool read_port(Model *model, bool is_input, size_t index) {
	Ports *ports = is_input ? &model->inputs : &model->outputs;
	Error *error = &model->error;
	char **name = &ports->names[index];
	OrtStatus *named = is_input ? ort->SessionGetInputName(model->session, index, model->allocator, name)
								: ort->SessionGetOutputName(model->session, index, model->allocator, name);
	if (!succeeded(named, error)) {
		return false;
	}
	OrtTypeInfo *type = NULL;
	const OrtTensorTypeAndShapeInfo *info = NULL;
	OrtStatus *typed = is_input ? ort->SessionGetInputTypeInfo(model->session, index, &type)
								: ort->SessionGetOutputTypeInfo(model->session, index, &type);
	bool done = succeeded(typed, error) && succeeded(ort->CastTypeInfoToTensorInfo(type, &info), error) &&
				layout_read(&ports->layouts[index], info, *name, error);
	ort->ReleaseTypeInfo(type);
	return done;
}

static bool read_ports(Model *model, bool is_input) {
	Ports *ports = is_input ? &model->inputs : &model->outputs;
	size_t count = 0;
	OrtStatus *counted = is_input ? ort->SessionGetInputCount(model->session, &count)
								  : ort->SessionGetOutputCount(model->session, &count);
	if (!succeeded(counted, &model->error)) {
		return false;
	}
	/* One more, because calloc may answer a request for nothing with NULL. */
	ports->names = calloc(count + 1, sizeof *ports->names);
	ports->layouts = calloc(count + 1, sizeof *ports->layouts);
	ports->values = calloc(count + 1, sizeof *ports->values);
	if (!ports->names || !ports->layouts || !ports->values) {
		return fail(&model->error, "out of memory");
	}
	ports->count = count;
	for (size_t i = 0; i < count; i++) {
		if (!read_port(model, is_input, i)) {
			return false;
		}
	}
	return true;
}

static void free_ports(Model *model, Ports *ports) {
	for (size_t i = 0; i < ports->count; i++) {
		release(model, ports->names[i]);
	}
	free(ports->names);
	free(ports->layouts);
	free(ports->values);
}

static bool open_session(Model *model, const void *bytes, size_t size) {
	Error *error = &model->error;
	OrtSessionOptions *options = NULL;
	/* Failures come back as text, so the runtime need not print them too. Its environment is one
	 * counted object for the process. */
	bool done =
		succeeded(ort->CreateEnv(ORT_LOGGING_LEVEL_FATAL, "godot", &model->environment), error) &&
		succeeded(ort->CreateSessionOptions(&options), error) &&
		/* A pool's threads would spin on cores that the game needs. */
		succeeded(ort->SetIntraOpNumThreads(options, 1), error) &&
		succeeded(ort->CreateSessionFromArray(model->environment, bytes, size, options, &model->session), error);
	ort->ReleaseSessionOptions(options);
	return done;
}

bool model_load(Model *model, const void *bytes, size_t size) {
	Error *error = &model->error;
	model_unload(model);
	if (!runtime_start(error)) {
		return false;
	}
	if (size == 0 || size > INT32_MAX) {
		return fail(error, size == 0 ? "the model is empty" : "the model is larger than 2 GB");
	}
	bool done = open_session(model, bytes, size) &&
				succeeded(ort->CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &model->memory), error) &&
				succeeded(ort->GetAllocatorWithDefaultOptions(&model->allocator), error) && read_ports(model, true) &&
				read_ports(model, false);
	if (!done) {
		model_unload(model);
	}
	return done;
}

void model_unload(Model *model) {
	if (model->environment) {
		free_ports(model, &model->inputs);
		free_ports(model, &model->outputs);
		ort->ReleaseMemoryInfo(model->memory);
		ort->ReleaseSession(model->session);
		ort->ReleaseEnv(model->environment);
		*model = (Model){ .error = model->error };
	}
}

static bool borrow_inputs(Model *model, const Variant *tensors) {
	Ports *inputs = &model->inputs;
	for (size_t i = 0; i < inputs->count; i++) {
		const char *name = inputs->names[i];
		Variant given = dictionary_get(tensors, name);
		if (godot.variant_get_type(&given) == GDEXTENSION_VARIANT_TYPE_NIL) {
			return fail(&model->error, "the input '%s' is missing", name);
		}
		inputs->values[i] = tensor_borrow(&given, &inputs->layouts[i], name, model->memory, &model->error);
		godot.variant_destroy(&given);
		if (!inputs->values[i]) {
			return false;
		}
	}
	return true;
}

static void release_values(Ports *ports) {
	for (size_t i = 0; i < ports->count; i++) {
		if (ports->values[i]) {
			ort->ReleaseValue(ports->values[i]);
			ports->values[i] = NULL;
		}
	}
}

Variant model_run(Model *model, const Variant *tensors) {
	Ports *in = &model->inputs, *out = &model->outputs;
	Variant results = variant_empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
	bool done = model->session ? borrow_inputs(model, tensors) : fail(&model->error, "no model is loaded");
	if (done) {
		OrtStatus *status =
			ort->Run(model->session, NULL, (const char *const *)in->names, (const OrtValue *const *)in->values,
					 in->count, (const char *const *)out->names, out->count, out->values);
		done = succeeded(status, &model->error);
	}
	for (size_t i = 0; done && i < out->count; i++) {
		done = tensor_put(&results, out->names[i], out->values[i], &model->error);
	}
	release_values(out);
	release_values(in);
	if (!done) {
		godot.variant_destroy(&results);
		results = variant_empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
	}
	return results;
}

Variant model_metadata(Model *model) {
	Error *error = &model->error;
	Variant entries = variant_empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
	OrtModelMetadata *metadata = NULL;
	if (!model->session || !succeeded(ort->SessionGetModelMetadata(model->session, &metadata), error)) {
		return entries;
	}
	char **keys = NULL;
	int64_t count = 0;
	if (succeeded(ort->ModelMetadataGetCustomMetadataMapKeys(metadata, model->allocator, &keys, &count), error)) {
		for (int64_t i = 0; i < count; i++) {
			char *value = NULL;
			OrtStatus *status = ort->ModelMetadataLookupCustomMetadataMap(metadata, model->allocator, keys[i], &value);
			if (succeeded(status, error) && value) {
				dictionary_put(&entries, keys[i], variant_string(value));
			}
			release(model, value);
			release(model, keys[i]);
		}
		release(model, keys);
	}
	ort->ReleaseModelMetadata(metadata);
	return entries;
}

Variant ports_describe(const Ports *ports) {
	Variant descriptions = variant_empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
	for (size_t i = 0; i < ports->count; i++) {
		dictionary_put(&descriptions, ports->names[i], layout_describe(&ports->layouts[i]));
	}
	return descriptions;
}
