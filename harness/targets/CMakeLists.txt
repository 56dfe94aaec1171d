# Each target's runtime becomes one file, which is carried inside the library and linked with each
# case. They are compiled by LLVM's own Clang, which has every target.
set(tools ${LLVM_TOOLS_BINARY_DIR})
set(sdk -nostdlibinc -isystem ${PROJECT_SOURCE_DIR}/oracle/library/sdk)

function(compile_runtime target flags)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM stem)
    set(object ${target}_${stem}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${tools}/clang++ ${flags} -std=c++20 -O2 -Wall -Wextra -Wno-unused-command-line-argument
        -Wno-missing-field-initializers -fno-stack-protector -I${PROJECT_SOURCE_DIR}
        -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
      DEPENDS ${source}
      DEPFILE ${object}.d)
    list(APPEND objects ${object})
  endforeach()
  set(${target}_objects ${objects} PARENT_SCOPE)
endfunction()

set(common runtime/interface.cpp runtime/heap.cpp runtime/operators.cpp runtime/shared_memory.cpp
  runtime/trace.cpp)
set(windows runtime/malloc.cpp windows/runtime/image.cpp windows/runtime/library.cpp windows/runtime/trampolines.S windows/runtime/worker.cpp)
compile_runtime(linux "-fPIE" ${common} runtime/itanium.cpp runtime/malloc.cpp
  linux/runtime/library.cpp linux/runtime/supervisor.cpp linux/runtime/trampolines.S)
compile_runtime(mingw "--target=x86_64-w64-windows-gnu;${sdk}" ${common} ${windows} runtime/itanium.cpp
  windows/runtime/mingw_start.cpp)
compile_runtime(msvc "--target=x86_64-pc-windows-msvc;${sdk}" ${common} ${windows}
  windows/runtime/microsoft_exceptions.cpp windows/runtime/microsoft_start.cpp)
compile_runtime(wasm
  "--target=wasm32;-fwasm-exceptions;-mllvm;-wasm-use-legacy-eh=false;-ffreestanding;${sdk}"
  ${common} runtime/itanium.cpp wasm/runtime/entry.S wasm/runtime/exceptions.cpp wasm/runtime/library.cpp
  wasm/runtime/printing.cpp wasm/runtime/type_matching.cpp wasm/runtime/worker.cpp)
compile_runtime(host "-fPIE;-fno-exceptions" wasm/host/host.cpp)

foreach(dll kernel32 ntdll ucrtbase vcruntime140)
  add_custom_command(OUTPUT ${dll}.lib
    COMMAND ${tools}/llvm-dlltool -m i386:x86-64 -d ${CMAKE_CURRENT_SOURCE_DIR}/windows/runtime/${dll}.def
      -l ${dll}.lib
    DEPENDS windows/runtime/${dll}.def)
  list(APPEND imports ${dll}.lib)
endforeach()

add_custom_command(OUTPUT elf.bin mingw.bin msvc.bin imports.bin wasm.bin host.bin
  COMMAND ${CMAKE_COMMAND} -E rm -f mingw.bin wasm.bin
  COMMAND ${CMAKE_LINKER} -r -o elf.bin ${linux_objects}
  COMMAND ${tools}/llvm-ar rcs mingw.bin ${mingw_objects}
  COMMAND ${tools}/llvm-lib /out:msvc.bin ${msvc_objects}
  COMMAND ${tools}/llvm-lib /out:imports.bin ${imports}
  COMMAND ${tools}/llvm-ar rcs wasm.bin ${wasm_objects}
  COMMAND ${tools}/clang -o host.bin ${host_objects}
  DEPENDS ${linux_objects} ${mingw_objects} ${msvc_objects} ${imports} ${wasm_objects} ${host_objects})
add_library(runtimes STATIC runtime/embedded.S elf.bin mingw.bin msvc.bin imports.bin wasm.bin host.bin)
target_include_directories(runtimes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(runtime/embedded.S PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/elf.bin)
