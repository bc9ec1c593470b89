#define Py_BUILD_CORE
#include <Python.h>
#include <internal/pycore_frame.h>
#include <internal/pycore_interp.h>
#include <internal/pycore_runtime.h>

#include "compare.h"
#include "runtimes/python/layout.c"

_Static_assert(FRAME_OWNED_BY_GENERATOR == 1, "as in walk_python.h");

int main(void)
{
	const struct python_layout *layout =
		layout_find(python_layouts, PY_MAJOR_VERSION, PY_MINOR_VERSION)->offsets;

	AT(threads.root_groups, _PyRuntimeState, interpreters.head);
	AT(threads.group_next, PyInterpreterState, next);
	AT(threads.group_threads, PyInterpreterState, threads.head);
	AT(threads.thread_next, PyThreadState, next);
	AT(threads.thread_id, PyThreadState, thread_id);
#if PY_MINOR_VERSION < 13
	AT(threads.thread_state, PyThreadState, cframe);
	AT(threads.state_frame, _PyCFrame, current_frame);
	AT(frame_code, _PyInterpreterFrame, f_code);
	AT(frame_instruction, _PyInterpreterFrame, prev_instr);
#else
	AT(threads.thread_state, PyThreadState, current_frame);
	AT(threads.state_frame, _PyInterpreterFrame, f_executable);
	AT(frame_code, _PyInterpreterFrame, f_executable);
	AT(frame_instruction, _PyInterpreterFrame, instr_ptr);
#endif
	IS(has_cframe, PY_MINOR_VERSION < 13);
#if PY_MINOR_VERSION < 12
	AT(cframe_previous, _PyCFrame, previous);
	AT(frame_is_entry, _PyInterpreterFrame, is_entry);
#else
	_Static_assert(FRAME_OWNED_BY_CSTACK == 3, "as in walk_python.h");
	IS(cframe_previous, 0);
	IS(frame_is_entry, 0);
#endif
	AT(frame_previous, _PyInterpreterFrame, previous);
	AT(frame_owner, _PyInterpreterFrame, owner);
	AT(object_type, PyObject, ob_type);
	AT(code_name, PyCodeObject, co_qualname);
	AT(code_file, PyCodeObject, co_filename);
	AT(code_first_line, PyCodeObject, co_firstlineno);
	AT(code_lines, PyCodeObject, co_linetable);
	AT(code_first_traceable, PyCodeObject, _co_firsttraceable);
	AT(code_instructions, PyCodeObject, co_code_adaptive);
	AT(bytes_size, PyVarObject, ob_size);
	AT(bytes_data, PyBytesObject, ob_sval);
	AT(string_length, PyASCIIObject, length);
	AT(string_state, PyASCIIObject, state);
	IS(string_ascii, sizeof(PyASCIIObject));
	IS(string_wide, sizeof(PyCompactUnicodeObject));
	return VERDICT;
}
