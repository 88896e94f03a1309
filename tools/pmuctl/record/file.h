/* SPDX-License-Identifier: GPL-2.0 */
/* A file for perf's samples. It is always a new one, since perf would replace an old one. */
#ifndef PMUCTL_RECORD_FILE_H
#define PMUCTL_RECORD_FILE_H

#include "pmuctl.h"

/*
 * The @given path, which must be free; or else STEM.data, or the first free STEM-N.data.
 * That is here or, if we may not write here, among the temporary files.
 */
const char *data_file_name(const char *given, const char *stem);
/* The same, but creates the file. If it is still empty when pmuctl exits, it goes. */
const char *data_file_create(const char *given, const char *stem);
/* For the @path FILE.data, creates FILE-SUFFIX.data, or the first free FILE-SUFFIX-N.data. */
const char *data_file_create_beside(const char *path, const char *suffix);
bool data_file_is_empty(const char *path);

#endif
