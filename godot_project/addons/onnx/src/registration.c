#include "registration.h"

#include <stdlib.h>

#include "editor_help.h"

#define NOTIFICATION_HASH 4023243586
#define NOTIFICATION_POSTINITIALIZE 0
#define PROPERTY_USAGE_DEFAULT 6

static const Class *class;
static GDExtensionClassLibraryPtr library;
static GDExtensionInterfaceClassdbRegisterExtensionClass4 register_class;
static GDExtensionMethodBindPtr notification;
static Text class_name, parent_name;

/* Godot checks nothing before an untyped call. */
static void call_untyped(void *data, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr *arguments,
						 GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError *error) {
	const Method *method = data;
	int32_t wanted = method->argument_name ? 1 : 0;
	if (count != wanted) {
		error->error =
			count < wanted ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
		error->expected = wanted;
	} else if (wanted && godot.variant_get_type(arguments[0]) != method->argument) {
		*error = (GDExtensionCallError){ GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, 0, (int32_t)method->argument };
	} else {
		Variant answer = method->call(instance, wanted ? arguments[0] : NULL);
		godot.variant_new_copy(result, &answer);
		godot.variant_destroy(&answer);
		error->error = GDEXTENSION_CALL_OK;
	}
}

static void call_typed(void *data, GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr *arguments,
					   GDExtensionTypePtr result) {
	const Method *method = data;
	Variant argument = { { 0 } };
	if (method->argument_name) {
		godot.get_variant_from_type_constructor(method->argument)(&argument, (void *)arguments[0]);
	}
	Variant answer = method->call(instance, &argument);
	/* `result` already holds a value, and the constructor would write over it. */
	GDExtensionPtrDestructor destroy = godot.variant_get_ptr_destructor(method->result);
	if (destroy) {
		destroy(result);
	}
	godot.get_variant_to_type_constructor(method->result)(result, &answer);
	godot.variant_destroy(&answer);
	godot.variant_destroy(&argument);
}

static void register_method(const Method *method) {
	Text name = name_new(method->name), no_name = name_new(""), no_hint = string_new("");
	Text argument_name = name_new(method->argument_name ? method->argument_name : "");
	GDExtensionPropertyInfo result = { method->result, &no_name, &no_name, 0, &no_hint, PROPERTY_USAGE_DEFAULT };
	GDExtensionPropertyInfo argument = result;
	argument.type = method->argument;
	argument.name = &argument_name;
	GDExtensionClassMethodArgumentMetadata plain = GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE;
	GDExtensionClassMethodInfo info = {
		.name = &name,
		.method_userdata = (void *)method,
		.call_func = call_untyped,
		.ptrcall_func = call_typed,
		.method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
		.has_return_value = true,
		.return_value_info = &result,
		.argument_count = method->argument_name ? 1 : 0,
		.arguments_info = &argument,
		.arguments_metadata = &plain,
	};
	godot.classdb_register_extension_class_method(library, &class_name, &info);
	name_destroy(&name);
	name_destroy(&no_name);
	name_destroy(&argument_name);
	string_destroy(&no_hint);
}

static GDExtensionObjectPtr create_instance(void *unused, GDExtensionBool notify) {
	(void)unused;
	void *instance = calloc(1, class->size);
	if (!instance) {
		return NULL;
	}
	GDExtensionObjectPtr object = godot.classdb_construct_object2(&parent_name);
	godot.object_set_instance(object, &class_name, instance);
	if (notify) {
		int64_t what = NOTIFICATION_POSTINITIALIZE;
		GDExtensionBool reversed = false;
		GDExtensionConstTypePtr arguments[] = { &what, &reversed };
		godot.object_method_bind_ptrcall(notification, object, arguments, NULL);
	}
	return object;
}

static void free_instance(void *unused, GDExtensionClassInstancePtr instance) {
	(void)unused;
	class->release(instance);
	free(instance);
}

static void initialize(void *unused, GDExtensionInitializationLevel level) {
	(void)unused;
	if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
		editor_help_skip_reload();
	}
	if (level != GDEXTENSION_INITIALIZATION_SCENE) {
		return;
	}
	class_name = name_new(class->name);
	parent_name = name_new("RefCounted");
	Text object = name_new("Object"), method = name_new("notification");
	notification = godot.classdb_get_method_bind(&object, &method, NOTIFICATION_HASH);
	name_destroy(&object);
	name_destroy(&method);
	GDExtensionClassCreationInfo4 info = {
		.is_exposed = true,
		.create_instance_func = create_instance,
		.free_instance_func = free_instance,
	};
	register_class(library, &class_name, &parent_name, &info);
	for (size_t i = 0; i < class->method_count; i++) {
		register_method(&class->methods[i]);
	}
}

static void deinitialize(void *unused, GDExtensionInitializationLevel level) {
	(void)unused;
	if (level == GDEXTENSION_INITIALIZATION_SCENE) {
		godot.classdb_unregister_extension_class(library, &class_name);
		name_destroy(&class_name);
		name_destroy(&parent_name);
	}
}

bool register_when_ready(const Class *offered, GDExtensionInterfaceGetProcAddress find,
						 GDExtensionClassLibraryPtr own_library, GDExtensionInitialization *initialization) {
	class = offered;
	library = own_library;
	/* Godot 4.4 has only this name, and later versions keep it. */
	register_class = (GDExtensionInterfaceClassdbRegisterExtensionClass4)find("classdb_register_extension_class4");
	*initialization = (GDExtensionInitialization){ GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize };
	return register_class && engine_connect(find);
}
