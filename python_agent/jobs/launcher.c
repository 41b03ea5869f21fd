/* Starts the game in engine/ beside this program, on the loader and libraries that it carries.
 * A program's own loader can only be named by an absolute path, which would fix the game to one folder. */
#define _POSIX_C_SOURCE 200809L
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **given) {
	char folder[PATH_MAX] = { 0 }, loader[PATH_MAX + 32], engine[PATH_MAX + 32];
	char **words = calloc((size_t)count + 4, sizeof *words);
	if (!words || readlink("/proc/self/exe", folder, sizeof folder - 1) < 0) {
		perror("towerforge");
		return 1;
	}
	*strrchr(folder, '/') = '\0';
	/* Godot takes the loader for its own program, and looks for its pack under that name. */
	snprintf(loader, sizeof loader, "%s/engine/towerforge.loader", folder);
	snprintf(engine, sizeof engine, "%s/engine/godot", folder);
	words[0] = loader;
	words[1] = "--library-path";
	words[2] = "$ORIGIN";
	words[3] = engine;
	memcpy(words + 4, given + 1, (size_t)(count - 1) * sizeof *words);
	execv(loader, words);
	perror(loader);
	return 1;
}
