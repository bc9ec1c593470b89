#include <php.h>

#include "report.h"

_Static_assert(ZEND_INTERNAL_FUNCTION == 1 && ZEND_CALL_TOP == 1 << 17, "as in walker.bpf.h");

int main(void)
{
	IS(major, PHP_MAJOR_VERSION);
	IS(minor, PHP_MINOR_VERSION);
	IS(globals_sz, sizeof(zend_executor_globals));
	AT(globals_frame, zend_executor_globals, current_execute_data);
	AT(frame_op, zend_execute_data, opline);
	AT(frame_function, zend_execute_data, func);
	AT(frame_info, zend_execute_data, This.u1.type_info);
	AT(frame_previous, zend_execute_data, prev_execute_data);
	AT(function_name, zend_function, common.function_name);
	AT(function_class, zend_function, common.scope);
	AT(function_file, zend_function, op_array.filename);
	AT(function_ops, zend_function, op_array.opcodes);
	AT(function_op_count, zend_function, op_array.last);
	AT(class_name, zend_class_entry, name);
	IS(op_sz, sizeof(zend_op));
	AT(op_line, zend_op, lineno);
	AT(string_length, zend_string, len);
	AT(string_text, zend_string, val);
}
