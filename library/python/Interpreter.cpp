#include "library/python/Interpreter.h"

#include "core/io/Files.h"
#include "library/python/ScriptScene.h"

#include <QScopeGuard>
#include <atomic>
#include <pybind11/embed.h>
#include <thread>

PYBIND11_EMBEDDED_MODULE(keyarc, module)
{
    keyarc::bindModule(module);
}

namespace keyarc {
namespace {

std::atomic<unsigned long> scriptThread = 0; ///< Python's number for the thread of the script that runs, or 0.

/// console.py, as a module. Python's lock must be held.
py::module_ consoleModule()
{
    const py::dict modules = py::module_::import("sys").attr("modules");
    if (!modules.contains("_keyarc_console")) {
        const py::object console = py::module_::import("types").attr("ModuleType")("_keyarc_console");
        py::module_::import("keyarc");
        py::exec(readBytes(":/python/console.py").toStdString(), console.attr("__dict__"));
        console.attr("scene") = std::make_shared<ScriptScene>();
        modules["_keyarc_console"] = console;
    }
    return modules["_keyarc_console"];
}

} // namespace

bool hasPythonStarted()
{
    return Py_IsInitialized() != 0;
}

void startPython()
{
    if (hasPythonStarted()) {
        return;
    }
    PyPreConfig early;
    PyPreConfig_InitPythonConfig(&early);
    early.configure_locale = 0; // Qt has set it.
    early.utf8_mode = 1;
    Py_PreInitialize(&early);
    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    config.install_signal_handlers = 0;
    // Python finds its library from this, and would otherwise take that of the first python3 on the path.
    PyConfig_SetBytesString(&config, &config.program_name, KEYARC_PYTHON);
    const PyStatus status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    if (PyStatus_Exception(status) != 0) {
        throw Error(QString("Python could not start: %1").arg(status.err_msg));
    }
    py::detail::get_internals(); // Here, since it would hold on to the state of a worker thread that may end.
    PyEval_SaveThread();
}

ScriptResult runScript(const QString& source, const QString& path, const SceneEditor& start, Progress& progress)
{
    const py::gil_scoped_acquire lock;
    if (unsigned long none = 0; !scriptThread.compare_exchange_strong(none, PyThread_get_thread_ident())) {
        throw Error("The script that was cancelled has not stopped yet");
    }
    const auto release = qScopeGuard([] { scriptThread = 0; });
    try {
        const py::module_ console = consoleModule();
        auto& scene = console.attr("scene").cast<ScriptScene&>();
        scene.editor().copyFrom(start);
        const QScopedValueRollback watched(scene.progress, &progress);
        const auto [output, error] = console.attr("run")(source, path).cast<std::pair<QString, QString>>();
        return {output, error, error.isEmpty() ? scene.editor().snapshot() : nullptr};
    } catch (const py::error_already_set& error) {
        return {.error = QString::fromUtf8(error.what())};
    }
}

void interruptScript()
{
    // Getting Python's lock may take as long as one call of the script's, so the window does not wait for it.
    std::thread([interrupted = scriptThread.load()] {
        const py::gil_scoped_acquire lock;
        if (interrupted != 0 && interrupted == scriptThread) {
            PyThreadState_SetAsyncExc(interrupted, PyExc_KeyboardInterrupt);
        }
    }).detach();
}

} // namespace keyarc
