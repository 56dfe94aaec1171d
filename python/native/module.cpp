// The module `unwindle._native`. Its types are in unwindle/_native.pyi.

#include "lowering/system/interruption.h"
#include "lowering/system/process.h"
#include "oracle/input_error.h"
#include "python/native/operations.h"

#include <pybind11/functional.h>
#include <pybind11/stl.h>

namespace py = pybind11;

template <> struct py::detail::type_caster<unwindle::python::Bytes> {
  static constexpr auto name = const_name("bytes");
  static handle cast(const unwindle::python::Bytes& text, return_value_policy, handle) {
    return py::bytes(text.value).release();
  }
};

namespace unwindle::python {
namespace {

/// One use of the C++ code, which another thread can stop.
struct Call {
  system::InterruptionScope::Flag isInterrupted = false;
};

template <class Result, class... Parameters>
void define(py::class_<Call>& type, const char* name, Result (*operation)(Parameters...)) {
  type.def(name, [operation](const Call& call, Parameters... arguments) {
    py::gil_scoped_release released;
    system::InterruptionScope scope(&call.isInterrupted);
    return operation(arguments...);
  });
}

py::object errorNamed(const char* name) {
  return py::module_::import("unwindle.errors").attr(name);
}

void translate(std::exception_ptr thrown) {
  auto textOf = [](const std::exception& error) {
    return py::bytes(error.what()).attr("decode")("utf-8", "replace");
  };
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const py::error_already_set&) {
    throw;
  } catch (const py::builtin_exception&) {
    throw;
  } catch (const InputError& error) {
    py::set_error(errorNamed("InputError"), textOf(error));
  } catch (const std::system_error& error) {
    py::set_error(PyExc_OSError, py::make_tuple(error.code().value(), textOf(error)));
  } catch (const std::exception& error) {
    py::set_error(errorNamed("Error"), textOf(error));
  }
}

/// The command line prints `what()`, to which pybind11 adds a traceback.
template <class Result, class... Parameters>
std::function<Result(Parameters...)>
withPlainErrors(const std::function<Result(Parameters...)>& callback) {
  return [callback](const Parameters&... arguments) {
    try {
      return callback(arguments...);
    } catch (const py::error_already_set& error) {
      py::gil_scoped_acquire acquired;
      throw std::runtime_error(py::str(error.value()));
    }
  };
}

int executePlainly(const Words& words, const Connect& connect) {
  return execute(words, [&](const Bytes& address) {
    auto [start, capacity, perform] = withPlainErrors(connect)(address);
    return Transport(withPlainErrors(start), withPlainErrors(capacity), withPlainErrors(perform));
  });
}

void defineModule(py::module_& module) {
  py::register_local_exception_translator(translate);
  py::class_<Compiler>(module, "Compiler")
      .def_readonly("family", &Compiler::family)
      .def_readonly("version", &Compiler::version);

  py::class_<campaign::Worker> worker(module, "Worker");

  py::class_<Call> call(module, "Call");
  call.def(py::init()).def("interrupt", [](Call& self) { self.isInterrupted = true; });
  define(call, "throw_if_interrupted", system::throwIfInterrupted);
  define(call, "probe", probe);
  define(call, "default_commands", defaultCommands);
  define(call, "read", read);
  define(call, "lower", lower);
  define(call, "traces", traces);
  define(call, "check", check);
  define(call, "prove", prove);
  define(call, "prove_refinement", proveRefinement);
  define(call, "reduce", reduce);
  define(call, "shrink", shrink);
  define(call, "blame", blame);
  define(call, "bug_report", bugReport);
  define(call, "generate", generate);
  define(call, "fuzz", fuzz);
  define(call, "report", report);
  define(call, "execute", executePlainly);
  define(call, "take_up", takeUp);
  define(call, "serve", serve);
}

} // namespace
} // namespace unwindle::python

PYBIND11_MODULE(_native, module) { unwindle::python::defineModule(module); }
