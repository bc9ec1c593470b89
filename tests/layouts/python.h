#define Py_BUILD_CORE
#include <Python.h>
#include <frameobject.h>
#include <internal/pycore_interp.h>
#include <internal/pycore_runtime.h>
#if PY_MINOR_VERSION >= 11
#include <internal/pycore_frame.h>
_Static_assert(FRAME_OWNED_BY_GENERATOR == 1, "as in walker.bpf.h");
#endif

#include "report.h"

_Static_assert(PY_MINOR_VERSION < 13, "this version describes itself, and needs no row");

int main(void)
{
	IS(major, PY_MAJOR_VERSION);
	IS(minor, PY_MINOR_VERSION);
	AT(threads.root_groups, _PyRuntimeState, interpreters.head);
	AT(threads.group_next, PyInterpreterState, next);
	AT(threads.thread_next, PyThreadState, next);
	AT(threads.thread_id, PyThreadState, thread_id);
#if PY_MINOR_VERSION < 11
	AT(threads.group_threads, PyInterpreterState, tstate_head);
	AT(threads.thread_state, PyThreadState, frame);
	AT(threads.state_frame, PyFrameObject, f_code);
	AT(frame_code, PyFrameObject, f_code);
	AT(frame_previous, PyFrameObject, f_back);
	AT(frame_last_instruction, PyFrameObject, f_lasti);
	AT(code_name, PyCodeObject, co_name);
#else
	AT(threads.group_threads, PyInterpreterState, threads.head);
	AT(threads.thread_state, PyThreadState, cframe);
	AT(threads.state_frame, _PyCFrame, current_frame);
	IS(has_cframe, 1);
	AT(frame_code, _PyInterpreterFrame, f_code);
	AT(frame_previous, _PyInterpreterFrame, previous);
	AT(frame_instruction, _PyInterpreterFrame, prev_instr);
	AT(frame_owner, _PyInterpreterFrame, owner);
	AT(code_name, PyCodeObject, co_qualname);
	AT(code_first_traceable, PyCodeObject, _co_firsttraceable);
#endif
#if PY_MINOR_VERSION == 11
	AT(cframe_previous, _PyCFrame, previous);
	AT(frame_is_entry, _PyInterpreterFrame, is_entry);
#elif PY_MINOR_VERSION == 12
	_Static_assert(FRAME_OWNED_BY_CSTACK == 3, "as in walker.bpf.h");
#endif
#if PY_MINOR_VERSION < 10
	AT(code_lines, PyCodeObject, co_lnotab);
#else
	AT(code_lines, PyCodeObject, co_linetable);
#endif
	AT(object_type, PyObject, ob_type);
	AT(type_size, PyTypeObject, tp_basicsize);
	IS(code_sz, PY_MINOR_VERSION < 11 ? sizeof(PyCodeObject) : sizeof(PyCodeObject) - sizeof(void *));
	AT(code_file, PyCodeObject, co_filename);
	AT(code_first_line, PyCodeObject, co_firstlineno);
	AT(bytes_size, PyVarObject, ob_size);
	AT(bytes_data, PyBytesObject, ob_sval);
	AT(string_length, PyASCIIObject, length);
	AT(string_state, PyASCIIObject, state);
	IS(string_kind_shift, 2);
	IS(string_ascii, sizeof(PyASCIIObject));
	IS(string_wide, sizeof(PyCompactUnicodeObject));
}
