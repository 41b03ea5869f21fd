/* Keeps a headless editor from crashing at the end of the run in which it first finds an extension.
 *
 * On `extensions_reloaded` the editor reads its help again, on a thread that ends by queueing a call. An import or an
 * export quits before that, frees the help, and then makes the queued call on a null pointer. */
#ifndef ONNX_EDITOR_HELP_H
#define ONNX_EDITOR_HELP_H

/* Call this as the library loads. A headless editor then misses that signal until the end of the frame. */
void editor_help_skip_reload(void);

#endif
