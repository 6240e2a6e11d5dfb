/* The scanner as a Python module, on the stable ABI.
 *
 *   new(options, origin, seed) -> scanner
 *   scan(scanner, data: bytearray, size) -> bytes used, rows, operands
 *
 * A scan runs without the GIL, so its scanner and its data must be one thread's own.
 */
#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "scanner.h"

static const char NAME[] = "insightlite.scanner";

static void release(PyObject *capsule) { scanner_free(PyCapsule_GetPointer(capsule, NAME)); }

static PyObject *new_scanner(PyObject *module, PyObject *arguments) {
    int options;
    long long origin;
    unsigned long long seed;
    if (!PyArg_ParseTuple(arguments, "iLK", &options, &origin, &seed)) return NULL;
    Scanner *scanner = scanner_new(options, origin, seed);
    if (!scanner) return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(scanner, NAME, release);
    if (!capsule) scanner_free(scanner);
    return capsule;
}

static PyObject *scan(PyObject *module, PyObject *arguments) {
    PyObject *capsule, *data;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "OYn", &capsule, &data, &size)) return NULL;
    Scanner *scanner = PyCapsule_GetPointer(capsule, NAME);
    if (!scanner) return NULL;
    if (size < 0 || size > PyByteArray_Size(data)) return PyErr_Format(PyExc_ValueError, "size is out of range");
    const char *bytes = PyByteArray_AsString(data);
    const Batch *batch;
    Py_BEGIN_ALLOW_THREADS
    batch = scanner_scan(scanner, bytes, (size_t)size);
    Py_END_ALLOW_THREADS
    const char *rows = batch->count ? (const char *)batch->rows : "", *operands = batch->count ? batch->operands : "";
    return Py_BuildValue("ny#y#", (Py_ssize_t)batch->used, rows, (Py_ssize_t)(batch->count * sizeof(Row)), operands,
                         (Py_ssize_t)batch->operand_bytes);
}

static PyMethodDef methods[] = {{"new", new_scanner, METH_VARARGS, NULL}, {"scan", scan, METH_VARARGS, NULL}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_scanner", NULL, 0, methods};

PyMODINIT_FUNC PyInit__scanner(void) { return PyModule_Create(&definition); }
