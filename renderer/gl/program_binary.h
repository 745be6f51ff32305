// Keeps linked programs on disk. A file that is missing, stale or damaged only costs a compile.
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

uint64_t program_binary_hash(const char *const *texts, int count);

/// `slot` names the file, and a binary of another `source_hash` is replaced, so the folder does not
/// grow from release to release. Returns whether the program is now linked.
bool program_binary_load(GLuint program, const char *folder, uint64_t slot, uint64_t source_hash);
void program_binary_save(GLuint program, const char *folder, uint64_t slot, uint64_t source_hash);
