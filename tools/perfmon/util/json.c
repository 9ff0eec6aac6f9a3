// SPDX-License-Identifier: MIT
#include <meter/text/json.h>

#include "util/alloc.h"
#include "util/base.h"
#include "util/json.h"

json_t *document_new(void)
{
	meter_json_start();
	return json_object();
}

void document_print(json_t *root, FILE *out)
{
	if (!meter_json_print(root, out))
		die("out of memory");
	json_decref(root);
}

void array_push(json_t *array, json_t *value)
{
	if (json_array_append_new(array, value))
		die("out of memory");
}

json_t *pack_text(const char *text, size_t size)
{
	return allocated(meter_json_text(text, size));
}
